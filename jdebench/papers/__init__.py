"""Analyses behind the presets that reproduce the source papers."""
