"""CorALS's search for the largest abs(r0 - r1). Prints its CPU seconds, then its scores."""

import sys
import time

import numpy as np
from corals.correlation.topkdiff.default import cor_topkdiff

X, y = np.loadtxt(sys.argv[1]), np.loadtxt(sys.argv[2])
cor_topkdiff(X[y == 0, :50], X[y == 1, :50], k=10)
started = time.process_time()
# It finds each pair in both orders.
values, (a, b) = cor_topkdiff(X[y == 0], X[y == 1], k=2000, n_jobs=1)
seconds = time.process_time() - started
found = {(min(i, j), max(i, j)): abs(value) for i, j, value in zip(a, b, values, strict=True)}
print(seconds, *sorted(found.values(), reverse=True)[:1000])
