"""Quadratic discriminant analysis of pairs and of blocks."""
