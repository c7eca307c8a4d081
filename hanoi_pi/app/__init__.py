"""Puts the parts together, real or emulated."""
