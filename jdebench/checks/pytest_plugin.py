"""The option `pytest --jdebench-update`. Every project's pytest loads this file, so it imports no library."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest

#: Whether `assert_baseline` records in place of comparing.
updating = False
#: What the running test has recorded, for the summary.
recorded: list[str] = []

_KEY = "jdebench-update"


def pytest_addoption(parser: "pytest.Parser") -> None:
    parser.getgroup("jdebench").addoption(
        "--jdebench-update",
        action="store_true",
        help="record jdebench baselines in place of comparing",
    )


def pytest_configure(config: "pytest.Config") -> None:
    global updating
    updating = config.getoption("jdebench_update")


def pytest_unconfigure() -> None:
    global updating
    updating = False


def pytest_runtest_teardown(item: "pytest.Item") -> None:
    # As a property of the test, it also reaches the summary from a worker of pytest-xdist.
    while recorded:
        item.user_properties.append((_KEY, recorded.pop(0)))


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter") -> None:
    if updating:
        terminalreporter.section("jdebench baselines")
        for report in terminalreporter.getreports(""):
            for key, text in getattr(report, "user_properties", ()):
                if key == _KEY:
                    terminalreporter.line(text)
