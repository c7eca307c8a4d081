"""The real devices. Their libraries are imported only when a device is used."""
