"""Every Python example in the README and docs of release 0.2.1 runs, and returns the same types."""

import tomllib
from pathlib import Path

import pytest
from matplotlib import pyplot

import rcppml_py as rml

EXAMPLES_FILE = Path(__file__).parents[1] / "fixtures" / "0.2.1" / "examples.toml"
PAGES = tomllib.loads(EXAMPLES_FILE.read_text(encoding="utf-8"))


@pytest.fixture
def headless_pyplot():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


@pytest.mark.filterwarnings("default")
@pytest.mark.usefixtures("headless_pyplot")
@pytest.mark.parametrize("page", PAGES)
def test_released_examples_run(page, tmp_path, monkeypatch):
    examples = PAGES[page]["examples"]
    if any("import anndata" in example for example in examples):
        pytest.importorskip("anndata")
    monkeypatch.chdir(tmp_path)
    namespace = {}
    with rml.options():  # restores any option that an example sets
        for index, example in enumerate(examples):
            exec(compile(example, f"<{page} of 0.2.1, example {index}>", "exec"), namespace)
    for name, expected_type in PAGES[page]["types"].items():
        assert expected_type in [base.__name__ for base in type(namespace[name]).__mro__], name
