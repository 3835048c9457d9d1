"""Logistic regression scores of pairs."""
