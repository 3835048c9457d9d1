"""From a matrix as it was read to the data that a method scores."""
