"""Whatever docs/api.md lists states its parameters, its result and an example, and the examples run."""

import doctest
import inspect
import re
from dataclasses import fields, is_dataclass
from pkgutil import resolve_name

import pytest

import jdebench
import jdebench.kernels
from tests.docs.conftest import DOCS

LISTED = re.findall(r"^::: (\S+)", (DOCS / "api.md").read_text(encoding="utf-8"), re.M)


def section(docstring, title):
    found = re.search(rf"^{title}:\n((?: .*\n?)+)", docstring, re.M)
    return found[1] if found else ""


def entries(docstring, title):
    return re.findall(r"^    \**(\w+): ", section(docstring, title), re.M)


def plain(item):
    """The function behind Numba's dispatcher or a context manager."""
    return inspect.unwrap(getattr(item, "py_func", item))


def test_the_reference_lists_every_export_and_every_import_that_the_docs_show():
    public = {
        f"{module.__name__}.{name}" for module in (jdebench, jdebench.kernels) for name in module.__all__
    }
    for page in [*DOCS.glob("*.md"), DOCS.parent / "README.md"]:
        for module, names in re.findall(r"^from (jdebench\S*) import (.*)", page.read_text("utf-8"), re.M):
            public |= {f"{module}.{name}" for name in names.split(", ")}
    missing = [name for name in public if not any(f"{listed}.".startswith(f"{name}.") for listed in LISTED)]
    assert not missing


@pytest.mark.parametrize("name", [name for name in LISTED if inspect.isroutine(plain(resolve_name(name)))])
def test_a_function_states_its_parameters_its_result_and_an_example(name):
    function = plain(resolve_name(name))
    docstring, signature = inspect.getdoc(function), inspect.signature(function)
    assert entries(docstring, "Args") == [name for name in signature.parameters if name != "self"]
    assert section(docstring, "Raises" if signature.return_annotation is None else "(?:Returns|Yields)")
    assert ">>> " in section(docstring, "Examples")


@pytest.mark.parametrize("name", [name for name in LISTED if inspect.isclass(resolve_name(name))])
def test_a_class_describes_the_fields_that_it_declares_and_no_others(name):
    kind = resolve_name(name)
    described = entries(inspect.getdoc(kind), "Attributes")
    assert {field for field in inspect.get_annotations(kind) if field[0] != "_"} <= set(described)
    inherited = [field.name for field in fields(kind)] if is_dataclass(kind) else []
    assert all(hasattr(kind, attribute) or attribute in inherited for attribute in described)


def test_the_examples_run(follow):
    assumed, runner, failures = follow("api.md"), doctest.DocTestRunner(verbose=False), []
    for name in LISTED:
        item = plain(resolve_name(name))
        if inspect.isroutine(item):
            # As the page says, a function with a longer path has been imported.
            exported = name.split(".")[1] in (*jdebench.__all__, "kernels")
            names = ({} if exported else vars(inspect.getmodule(item))) | assumed
            example = doctest.DocTestParser().get_doctest(inspect.getdoc(item), names, name, None, None)
            runner.run(example, out=failures.append)
    assert not failures, "".join(failures)
    assert runner.tries > 60
