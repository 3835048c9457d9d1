"""Arevalillo and Navarro 2011."""
