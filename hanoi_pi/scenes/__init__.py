"""Turns the exhibit's state into a picture."""
