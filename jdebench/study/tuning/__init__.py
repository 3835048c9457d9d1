"""Choosing a method's parameters on some seeds, and measuring the choice on others."""
