"""Emulated wires, and models of the chips at their far end."""
