import re

import pytest

import jdebench
from jdebench.contracts import catalog
from jdebench.contracts.description import describe

BUILT_INS = [(kind, name) for kind in ("method", "simulator") for name in catalog.names(kind)]


@pytest.mark.parametrize(("kind", "name"), BUILT_INS)
def test_every_built_in_describes_itself_by_its_own_parameters(kind, name):
    component = catalog.load_method(name) if kind == "method" else catalog.load_simulator(name)
    found = describe(kind, component)
    assert "{label}" in found.description and found.description.endswith(".")
    placeholders = re.findall(r"\{(\w+)\}", " ".join([found.description, *found.details.values()]))
    keys = {*placeholders, *found.parameter_labels, *(key.partition("=")[0] for key in found.details)}
    assert keys <= {"label", "robust", *component.parameters}


def test_a_plugin_declares_its_description_or_falls_back_on_its_docstring():
    def score(r0, r1, power=2):
        """The change
        of correlation.

        Not this paragraph."""
        return abs(r0 - r1) ** power

    plain = describe("method", jdebench.correlation_score(score))
    assert (plain.label, plain.docstring, plain.defaults["power"]) == (
        "score",
        "The change of correlation.",
        2,
    )
    mine = {"author": "Doe, J.", "title": "T", "year": 2020}
    declared = jdebench.correlation_score(
        label="Delta", description="{label} [@mine; @hu2009] is a change.", references={"mine": mine}
    )(score)
    found = describe("method", declared)
    assert (found.label, list(found.references)) == ("Delta", ["mine", "hu2009"])
    for traits, said in [
        ({"description": "See [@mine]."}, "references="),
        ({"references": {"mine": {"title": "T"}}}, "needs author and year"),
        ({"label": ["Delta"]}, "label"),
    ]:
        with pytest.raises(jdebench.JdebenchError, match=said):
            describe("method", jdebench.correlation_score(**traits)(score))
