"""Hydra configs. `method/` and `simulator/` are also the catalogue of built-in names and defaults."""
