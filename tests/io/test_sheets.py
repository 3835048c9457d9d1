"""Sample sheets, classes, and lists of genes and pairs."""

import csv

import numpy as np
import pandas as pd
import pytest

from jdebench import JdebenchError, load_expression
from jdebench.io import matching
from jdebench.io.sheets import read_genes, read_pairs
from jdebench.preprocess.classes import choose_classes
from tests.io.study_files import CLASSES, SAMPLES, assert_is_the_study, matrix, sheet, write, write_sheet

S = sheet()[::-1]
CSV = S.to_csv(index=False)
SHEETS = {
    "csv": CSV,
    "semicolons": "\ufeff" + S.to_csv(sep=";", index=False, lineterminator="\r\n") + ";\r\n",
    "write.table": S.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "row names": S.set_index("sample").to_csv(sep="\t", index_label=False),
    "title": 'Samples, 2024\n# the "class column\n\n' + CSV,
    "case": CSV.replace("sample,class", "Sample ID , CLASS").replace("S3,normal", "s3,Normal"),
    "names last": S.assign(age=range(12)).iloc[:, ::-1].to_csv(),
    "one other column": CSV.replace("class", "condition"),
    "repeated row": CSV + "S1,normal\n",
}


def load(folder, samples, frame=None, **options):
    path = write(folder / "m.csv", (matrix() if frame is None else frame).to_csv())
    return load_expression(path, samples, transform="none", **options)


@pytest.mark.parametrize("spelling", SHEETS)
def test_every_spelling_of_a_sheet_reads_alike(tmp_path, spelling):
    expression = load(tmp_path, write(tmp_path / "s.txt", SHEETS[spelling]))
    expression.X.index = expression.X.index.str.upper()
    assert_is_the_study(expression)


def test_a_sheet_in_a_workbook(tmp_path):
    S.to_excel(tmp_path / "s.xlsx", index=False, startrow=1)
    assert_is_the_study(load(tmp_path, tmp_path / "s.xlsx"))


def test_names_as_r_rewrites_them_match(tmp_path):
    listed = sheet().assign(sample=[f"{i}-a" for i in range(12)])
    expression = load(
        tmp_path, write_sheet(tmp_path, listed), matrix().set_axis([f"X{i}.a" for i in range(12)], axis=1)
    )
    assert expression.labels.to_dict() == dict(listed.to_numpy())


def test_samples_on_one_side_only_are_shown(tmp_path):
    fewer = load(tmp_path, write_sheet(tmp_path, sheet()[1:]))
    assert list(fewer.X.index) == SAMPLES[1:]
    assert "Left out 1 sample that the sheet lacks: S1." in fewer.notes
    more = load(tmp_path, write_sheet(tmp_path), matrix().drop(columns="S2"))
    assert "The matrix lacks 1 sample of the sheet: S2." in more.notes


@pytest.mark.parametrize(
    ("listed", "cause"),
    [
        (sheet().replace("S7", "S77"), r"m.csv: S7\. Only in .*: S77"),
        (sheet().assign(sample=[f"P{i}" for i in range(12)]), "never by position"),
        (sheet().assign(sample=[f"{name}00" for name in SAMPLES]), "never by position"),
        (pd.concat([sheet(), sheet()[:1].assign(**{"class": "tumor"})]), "differing rows for sample S1"),
        (sheet().set_axis(["a", "class"], axis=1).assign(b=SAMPLES[::-1]), "--sample-column"),
        (
            sheet().set_axis(["sample", "group"], axis=1).assign(sex="f"),
            r"--class-column: 'group' \(normal, tumor",
        ),
        (sheet().assign(**{"class": [*"aaaaaabbbbcc"]}), r"3 classes: a \(6\), b \(4\), c \(2\)"),
    ],
    ids=["misspelt", "other names", "longer numbers", "conflict", "two name columns", "no class", "three"],
)
def test_a_sheet_that_does_not_fit_is_refused(tmp_path, listed, cause):
    with pytest.raises(JdebenchError, match=cause):
        load(tmp_path, write_sheet(tmp_path, listed))


def test_a_sheet_that_matches_nothing_is_not_tried_on_every_gene(tmp_path, monkeypatch):
    tried, held = [], matching._held
    monkeypatch.setattr(matching, "_held", lambda name, short: tried.append(name) or held(name, short))
    frame = pd.DataFrame(np.ones((3000, 8)), [f"G{i}" for i in range(3000)], list("abcdefgh"))
    frame.to_csv(tmp_path / "m.csv")
    listed = pd.DataFrame(
        {"sample": list("stuvwxyz"), "class": [0, 1] * 4, "well": [f"G_{i}" for i in range(8)]}
    )
    listed.to_csv(tmp_path / "s.csv", index=False)
    with pytest.raises(JdebenchError, match="No sample of"):
        load_expression(tmp_path / "m.csv", tmp_path / "s.csv")
    assert 0 < len(tried) < 100


@pytest.mark.parametrize("gene", ["{}", "gene_{}"])
def test_days_of_survival_do_not_match_numbered_genes(tmp_path, gene):
    values = np.random.default_rng(0).normal(size=(1000, 8))
    genes, names = [gene.format(i) for i in range(1000, 2000)], [f"p{i}" for i in range(8)]
    pd.DataFrame(values, genes, [f"run_{name}_r1" for name in names]).to_csv(tmp_path / "m.csv")
    listed = pd.DataFrame({"patient": names, "class": [0, 1] * 4, "days": range(1200, 1208)})
    listed.to_csv(tmp_path / "s.csv", index=False)
    assert list(load_expression(tmp_path / "m.csv", tmp_path / "s.csv").X.index) == names
    listed.assign(patient=list("stuvwxyz")).to_csv(tmp_path / "s.csv", index=False)
    with pytest.raises(JdebenchError, match="No sample of"):
        load_expression(tmp_path / "m.csv", tmp_path / "s.csv")


def test_a_sheet_without_header_loses_no_sample(tmp_path):
    with pytest.raises(JdebenchError, match="no header"):
        load(tmp_path, write(tmp_path / "s.csv", S.to_csv(index=False, header=False)))


def test_names_that_fit_both_ways_need_a_choice(tmp_path):
    square = matrix()[:12].set_axis(SAMPLES)
    with pytest.raises(JdebenchError, match="--genes-in"):
        load(tmp_path, write_sheet(tmp_path), square)
    np.testing.assert_array_equal(load(tmp_path, write_sheet(tmp_path), square, genes_in="columns").X, square)


def test_only_na_is_a_missing_class(tmp_path):
    expression = load(
        tmp_path,
        write_sheet(tmp_path, sheet().assign(**{"class": ["NA", *CLASSES[1:]]}).replace("normal", "None")),
    )
    assert (expression.class_names, list(expression.X.index)) == (("None", "tumor"), SAMPLES[1:])
    assert "Left out 1 sample with no class." in expression.notes


@pytest.mark.parametrize(
    ("contrast", "kept", "y"),
    [
        (("c", "a"), [0, 2, 3], [1, 0, 1]),
        (("B", "rest"), [0, 1, 2, 3], [1, 0, 1, 1]),
        (("rest", "b"), [0, 1, 2, 3], [0, 1, 0, 0]),
    ],
)
def test_the_first_class_of_a_contrast_is_class_0(contrast, kept, y):
    classes = choose_classes(np.array([*"abca", None]), contrast, [])
    assert (classes.kept.tolist(), classes.y.tolist()) == (kept, y)


@pytest.mark.parametrize(
    ("contrast", "cause"),
    [(("a", "x"), "names 'x'"), (("a", "a"), "twice"), (("b", "rest"), "only in case")],
)
def test_a_wrong_contrast_is_refused(contrast, cause):
    with pytest.raises(JdebenchError, match=cause):
        choose_classes(np.array([*"abcB"]), contrast, [])


@pytest.mark.parametrize(
    "text",
    [
        "NA\n001\n=x\n",
        "# mine\r\nGene\r\nNA \r\n\r\n001\r\n=x",
        "NA, 001, =x\n",
        '"","x"\n"1","NA"\n"2","001"\n"3","=x"\n',
        "why;gene\nsome reason;NA\n;001\nmore;'=x\n",
        "gene_a,gene_b,score\nNA,001,2\nNA,'=x,1\n",
    ],
)
def test_gene_lists(tmp_path, text):
    assert read_genes(write(tmp_path / "genes.txt", text)) == ["NA", "001", "=x"]


@pytest.mark.parametrize(
    "text",
    [
        "NA\t001\n=x\tb\n",
        "My pairs\nNA  001\n\n=x b\n".replace("My pairs", "# my pairs"),
        "score,Gene B,Gene A\n2,001,NA\n1,b,'=x\n",
        '"gene_a" "gene_b"\n"1" "NA" "001"\n"2" "=x" "b"\n',
    ],
)
def test_pair_lists(tmp_path, text):
    assert read_pairs(write(tmp_path / "pairs.txt", text)) == [("NA", "001"), ("=x", "b")]


def test_a_row_of_three_is_no_pair(tmp_path):
    with pytest.raises(JdebenchError, match="'c, d, e' is not two genes"):
        read_pairs(write(tmp_path / "pairs.txt", "a,b\nc,d,e\nf,g\n"))


def test_a_listed_name_may_start_like_a_comment(tmp_path):
    path = write(tmp_path / "hits.csv", 'gene_a,gene_b\n#1,"b,c"\n# so, too\n#"skip,\n!2,d\n//3,d\n')
    assert read_pairs(path) == [("#1", "b,c"), ("!2", "d"), ("//3", "d")]
