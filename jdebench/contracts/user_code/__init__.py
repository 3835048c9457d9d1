"""Loading and running a user's code, apart from the host process and from other plugins."""
