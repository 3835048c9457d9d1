"""Figures, tables, pages and MLflow: views of stored results."""
