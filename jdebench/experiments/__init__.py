"""The analyses of the built-in experiments. They use the framework as a user's analysis does."""
