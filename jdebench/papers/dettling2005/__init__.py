"""Dettling, Gabrielson and Parmigiani 2005."""
