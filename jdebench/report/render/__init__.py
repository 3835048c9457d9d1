"""Sections and tables as HTML, LaTeX, terminal text and CSV."""
