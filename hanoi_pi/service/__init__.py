"""The loop that joins the exhibit to its devices, and the threads around it."""
