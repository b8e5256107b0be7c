"""What stands before the pages: the gate, and loading the libraries ahead of time."""
