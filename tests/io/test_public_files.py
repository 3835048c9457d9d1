"""The public files: shapes from their description, values as their own text has them."""

import numpy as np
import pandas as pd
import pytest

import jdebench
from jdebench import JdebenchError, Unsuitable, load_expression

COLON_SHEET = "../colon_alon/samples.tsv"


def load_set(public_data, name, **options):
    return load_expression(
        public_data / name / "expression.tsv.gz", public_data / name / "samples.tsv", **options
    )


def load_format(public_data, name, sheet=None, **options):
    if name.endswith(".h5ad"):
        pytest.importorskip("anndata")
    return load_expression(
        public_data / "formats" / name, sheet and public_data / "formats" / sheet, **options
    )


def scan(expression, method="synergy", **options):
    return jdebench.scan(expression, method=method, permutations=0, threads=1, progress=False, **options)


@pytest.mark.parametrize(
    ("name", "shape", "transform"),
    [
        ("colon_alon", (62, 2000), "log2"),
        ("brca_hedenfalk", (22, 3226), "log2"),
        ("all_yeoh", (233, 2435), "none"),
        ("all_stjude_500", (158, 500), "none"),
        ("leukemia_armstrong", (72, 2194), "log2"),
        ("lung_bhattacharjee", (203, 1543), "log2"),
    ],
)
def test_scale_of_each_data_set(public_data, name, shape, transform):
    expression = load_set(public_data, name, two_classes=False)
    assert (expression.X.shape, expression.transform) == (shape, transform)


def test_negative_intensities_ask_for_a_floor(public_data):
    with pytest.raises(JdebenchError, match=r"negative values.*--floor"):
        load_set(public_data, "leukemia_golub")
    assert load_set(public_data, "leukemia_golub", floor=128, standardize="none").X.min(axis=None) == 7


@pytest.mark.parametrize(
    ("name", "sheet", "options", "shape", "sizes", "transform"),
    [
        ("GSE19161_series_matrix.txt.gz", None, {"class_column": "event indicator"}, (61, 658), None, "none"),
        ("GSE51280_series_matrix.txt.gz", None, {"class_column": "clinicalbenefit"}, (24, 123), None, "none"),
        ("all_aml_test.gct", "all_aml_test.cls", {"floor": 100}, (35, 7129), [21, 14], "log2"),
        ("test_p100.gct", None, {"class_column": "pert_type"}, (96, 96), [3, 93], "none"),
        (
            "pasilla_gene_counts.tsv",
            "pasilla_sample_annotation.csv",
            {"class_column": "condition"},
            (7, 14599),
            [3, 4],
            "logcpm",
        ),
        (
            "airway_featureCounts.txt",
            "airway_sample_table.csv",
            {"class_column": "dex"},
            (8, 20),
            [4, 4],
            "logcpm",
        ),
        ("GSE134118_Table_S3.xlsx", None, {"two_classes": False}, (8, 2015), None, "logcpm"),
        ("BMDC_counts_FeatureCounts.xlsx", None, {"two_classes": False}, (6, 37991), None, "logcpm"),
        (
            "10x_pbmc68k_reduced.h5ad",
            None,
            {"class_column": "bulk_labels", "contrast": ("Dendritic", "rest")},
            (700, 765),
            [240, 460],
            "none",
        ),
    ],
)
def test_each_format(public_data, name, sheet, options, shape, sizes, transform):
    expression = load_format(public_data, name, sheet, **options)
    assert (expression.X.shape, expression.transform) == (shape, transform)
    if sizes:
        assert np.bincount(expression.y).tolist() == sizes
    if sizes and min(sizes) < 5:
        with pytest.raises(Unsuitable, match="at least 5 samples"):
            scan(expression)


def test_annotated_files_keep_each_value_in_its_place(public_data):
    def value(name, sample, gene):
        return load_format(public_data, name, two_classes=False, transform="none").X.loc[sample, gene]

    assert value("test_p100.gct", "PM7-27493-002A02-3", "10011_DYRK_Y321_IYQY[+80]IQSR") == 1.03456789281821
    assert value("all_aml_test.gct", "ALL 4466 Norel", "AFFX-BioB-5_at") == -87
    assert value("GSE19161_series_matrix.txt.gz", "GSM475066", "45572_s_at") == 9.079071045
    assert value("airway_featureCounts.txt", "SRR1039512_subset.bam", "ENSG00000215785") == 1
    assert value("GSE134118_Table_S3.xlsx", "Pleura 2", "accC") == 1046


@pytest.mark.parametrize(
    "name", ["colon200_write.table.txt", "colon200_write.csv", "colon200_write.csv2.csv", "colon200.h5ad"]
)
def test_the_same_matrix_gives_the_same_hits(public_data, name):
    colon = load_set(public_data, "colon_alon", standardize="none")
    expected = scan(colon, genes=range(200), top=50).table
    pd.testing.assert_frame_equal(
        scan(load_format(public_data, name, COLON_SHEET), top=50).table, expected, atol=1e-5
    )


@pytest.mark.parametrize(
    ("method", "published"),
    [
        (
            "corscor_gap",
            [
                ("D14812", "H06524", 0.842, 0.527, 1.0901),
                ("U04953", "H06524", 0.647, 0.328, 0.9860),
                ("R33367", "H06524", 0.667, 0.335, 0.9768),
            ],
        ),
        (
            "corscor_onoff",
            [
                ("L26494", "H20512", 0.540, -0.665, 1.2059),
                ("T72599", "X53586", 0.484, -0.683, 1.1670),
                ("R71251.1", "H06061", -0.715, 0.419, 1.1340),
            ],
        ),
    ],
)
def test_dettling_tables_1_and_2(public_data, method, published):
    table = scan(
        load_set(public_data, "colon_alon", transform="log10", standardize="arrays"), method, top=3
    ).table
    found = table[["gene_a", "gene_b", "r0", "r1", "score"]].round({"r0": 3, "r1": 3, "score": 4})
    assert list(found.itertuples(index=False, name=None)) == published


@pytest.mark.parametrize("standardize", [None, "arrays"])
@pytest.mark.parametrize(
    ("name", "contrast"), [("lung_bhattacharjee", ("COID", "NL")), ("leukemia_armstrong", ("ALL", "AML"))]
)
def test_no_hit_rests_on_a_detection_floor(public_data, name, contrast, standardize):
    def degenerate(result):
        return int((result.table[["r0", "r1"]].abs().max(axis=1) > 0.999).sum())

    expression = load_set(public_data, name, contrast=contrast, standardize=standardize)
    result = scan(expression, top=100)
    assert degenerate(result) == 0 < degenerate(scan(expression, top=100, max_tied=1, robust=False))
    assert "unranked" in set(result.genes["action"])
