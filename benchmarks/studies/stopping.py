"""Does the default scan, which stops early, make the discoveries of 199 permutations on real data?"""

import argparse
from pathlib import Path

import numpy as np

import jdebench

#: How each public data set is read. The others have two classes and need nothing.
READING = {
    "all_yeoh": {"contrast": ("HYPERDIP", "TEL-AML1")},
    "brca_hedenfalk": {"contrast": ("BRCA1", "rest")},
    "leukemia_armstrong": {"contrast": ("ALL", "AML")},
    "leukemia_golub": {"transform": "log10", "floor": 100},
    "lung_bhattacharjee": {"contrast": ("AD", "rest")},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each holds expression.tsv.gz and samples.tsv")
    parser.add_argument("--method", default="synergy")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    options = parser.parse_args()
    print("data | permutations used | discoveries | with 199 | share of those made, mean and least")
    for folder in options.folders:
        files = folder / "expression.tsv.gz", folder / "samples.tsv"
        data, rows = jdebench.load_expression(*files, **READING.get(folder.name, {})), []
        for seed in options.seeds:
            settings = {"method": options.method, "seed": seed, "top": 1, "threads": 1, "progress": False}
            early = jdebench.scan(data, **settings)
            full = early if early.permutations == 199 else jdebench.scan(data, permutations=199, **settings)
            rows.append((early.permutations, early.passing, full.passing))
        used, found, wanted = np.array(rows).T
        # Both select from the top of one ranking, so the smaller set lies within the larger.
        share = np.where(wanted > 0, np.minimum(found, wanted) / np.maximum(wanted, 1), 1)
        print(
            folder.name, used, found, wanted, f"{share.mean():.3f} {share.min():.3f}", sep=" | ", flush=True
        )


if __name__ == "__main__":
    main()
