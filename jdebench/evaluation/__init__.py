"""The metrics of one method on one simulated data set."""
