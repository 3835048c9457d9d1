"""`experiment=runtime`: how time and memory grow."""
