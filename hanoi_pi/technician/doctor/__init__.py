"""Finds what would keep the exhibit from working, and says what to do about it."""
