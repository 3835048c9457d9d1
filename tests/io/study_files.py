"""A small study, and ways to write it."""

import numpy as np
import pandas as pd

GENES = ["TP53", "SEPT2", "NA", "001", "1e5", "a b,c", *(f"g{i}" for i in range(9))]
SAMPLES = [f"S{i}" for i in range(1, 13)]
CLASSES = ["normal", "tumor"] * 6


def matrix():
    """Genes x samples, on the scale of raw intensities."""
    values = np.exp(np.random.default_rng(0).normal(6, 1.3, (len(GENES), len(SAMPLES)))).round(2)
    return pd.DataFrame(values, pd.Index(GENES, name="gene"), SAMPLES)


def sheet():
    return pd.DataFrame({"sample": SAMPLES, "class": CLASSES})


def write(path, text):
    path.write_bytes(text.encode())
    return path


def write_sheet(folder, frame=None):
    """In reverse order, so that matching by position fails."""
    return write(
        folder / "sheet.tsv", (sheet() if frame is None else frame)[::-1].to_csv(sep="\t", index=False)
    )


def assert_is_the_study(expression):
    pd.testing.assert_frame_equal(expression.X.loc[SAMPLES], matrix().T, check_names=False, check_exact=True)
    assert expression.class_names == ("normal", "tumor")
    assert dict(zip(expression.X.index, expression.y, strict=True)) == dict(
        zip(SAMPLES, [0, 1] * 6, strict=True)
    )
