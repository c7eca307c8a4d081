"""Which wire goes where, worked out from the settings."""
