"""The samples per class that a scan needs to discover a planted pattern."""
