"""Built-in methods, one per file, written on the public contracts."""
