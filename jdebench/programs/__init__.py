"""Methods that live in another program, such as an R script.

The program runs once for each permutation. It reads the data from a temporary folder and writes its scores
there; `exchange.py` defines the files. To the engine it is an ordinary block score or gene score.
"""
