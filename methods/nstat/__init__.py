"""The N-statistic."""
