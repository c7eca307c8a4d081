"""Control commands from outside: the socket, the serial line and the client."""
