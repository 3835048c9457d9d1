"""Soundness checks and regression baselines for a method."""
