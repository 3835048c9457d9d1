"""From overrides and experiment files to typed values. All use of Hydra is here."""
