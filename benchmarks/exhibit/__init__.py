"""The real `run` process on emulated wires, beside the kiosk that a maker would write."""
