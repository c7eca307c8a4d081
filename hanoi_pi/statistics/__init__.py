"""Anonymous visitor figures: counts by the hour, kept in SQLite."""
