"""The exhibit's behaviour as pure functions: no I/O, clock or thread."""
