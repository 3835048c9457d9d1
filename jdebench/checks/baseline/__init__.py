"""Holding a method to its recorded scores and power.

Data and seeds are fixed, so an unchanged method repeats its record up to rounding. A changed one is compared
replicate by replicate on the same data, which takes most of the Monte Carlo error out of the difference.
"""
