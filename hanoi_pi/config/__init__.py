"""Finds, decodes and validates the settings file."""
