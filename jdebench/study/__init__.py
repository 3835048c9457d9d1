"""Simulation studies: configure, run, evaluate and store."""
