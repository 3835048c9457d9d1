"""CorALS's search for the largest abs(r0 - r1). A third argument is a number of permutations.

Prints its CPU seconds, then its scores.
"""

import sys
import time

import numpy as np
from corals.correlation.topkdiff.default import cor_topkdiff

X, y = np.loadtxt(sys.argv[1]), np.loadtxt(sys.argv[2])
cor_topkdiff(X[y == 0, :50], X[y == 1, :50], k=10)
started = time.process_time()
# It finds each pair in both orders.
values, (a, b) = cor_topkdiff(X[y == 0], X[y == 1], k=2000, n_jobs=1)
for seed in range(int(sys.argv[3]) if sys.argv[3:] else 0):
    # It has no test of its own. The best null scores of each permutation are what an FDR needs.
    shuffled = np.random.default_rng(seed).permutation(y)
    cor_topkdiff(X[shuffled == 0], X[shuffled == 1], k=2000, n_jobs=1)
seconds = time.process_time() - started
found = {(min(i, j), max(i, j)): abs(value) for i, j, value in zip(a, b, values, strict=True)}
print(seconds, *sorted(found.values(), reverse=True)[:1000])
