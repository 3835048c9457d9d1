"""Built-in simulators, one model per file, written on the public contract."""
