"""From a configuration to a checked plan: its cells, methods and analyses."""
