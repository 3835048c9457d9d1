"""Scanning one data set: input, design, hits and their description."""
