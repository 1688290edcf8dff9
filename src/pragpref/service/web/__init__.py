"""What any pragpref server needs: a socket, guards, plain refusals, logs and metrics."""
