"""DCoNA's z test of all pairs. A third argument is a number of permutations.

Prints its CPU seconds, then its largest abs(z).
"""

import sys
import time

import dcona
import numpy as np
import pandas as pd

X, y = np.loadtxt(sys.argv[1]), np.loadtxt(sys.argv[2])
samples = [f"s{sample}" for sample in range(len(y))]
matrix = pd.DataFrame(X.T, [f"g{gene}" for gene in range(X.shape[1])], samples)
sheet = pd.DataFrame({"Sample": samples, "Group": np.where(y, "one", "zero")})
repeats = int(sys.argv[3]) if sys.argv[3:] else 0
started = time.process_time()
table = dcona.ztest(
    matrix, sheet, "zero", "one", correlation="pearson", repeats_number=repeats, process_number=1
)
# Its statistic is the difference of atanh, not yet divided by the standard error.
best = table["Statistic"].abs().nlargest(1000) / np.sqrt(1 / (np.sum(y == 0) - 3) + 1 / (np.sum(y == 1) - 3))
print(time.process_time() - started, *best)
