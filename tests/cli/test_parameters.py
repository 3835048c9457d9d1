from jdebench.cli.parameters import parse_parameters


def test_values_are_read_as_a_statistician_writes_them():
    given = ["a=1e-3", "b=[1e2, 2]", "c=true", "d=null", "e=spearman", "f=[x, y]", "g=.5", "h=[", "i=3"]
    expected = [0.001, [100.0, 2], True, None, "spearman", ["x", "y"], 0.5, "[", 3]
    assert list(parse_parameters(given).values()) == expected
