"""Every Python example of the manual runs, and prints the output that its page shows."""

import re

import pytest
from doc_examples import PAGES, find_examples, find_figure_names, matches_output, run_page

RELATIVE_TOLERANCE = 5e-3  # the kernels of different instruction sets round differently


@pytest.mark.parametrize("page_name", [name for name in PAGES if find_examples(name)])
def test_examples_reproduce_output_and_figures(page_name, request):
    examples = find_examples(page_name)
    if any("import anndata" in example["source"] for example in examples):
        request.getfixturevalue("anndata")
    result = run_page(page_name)
    for example, actual in zip(examples, result.outputs, strict=True):
        expected = example["output"] or ""
        assert matches_output(actual, expected, RELATIVE_TOLERANCE), (
            f"{example['source']}\nprinted:\n{actual}\nbut {page_name} shows:\n{expected}"
        )
    assert set(find_figure_names(page_name)) <= result.figures.keys()


@pytest.mark.parametrize("page_name", PAGES)
def test_every_output_block_follows_an_example(page_name):
    output_count = sum(example["output"] is not None for example in find_examples(page_name))
    assert PAGES[page_name].read_text(encoding="utf-8").count("```text\n") == output_count


@pytest.mark.parametrize("page_name", PAGES)
def test_relative_links_resolve(page_name):
    page = PAGES[page_name]
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


@pytest.mark.parametrize(
    ("actual", "expected", "is_match"),
    [
        ("loss  226080.1\n", "loss 226074.98", True),
        ("[0.06 0.035]", "[0.059 0.035]", True),
        ("0.30", "0.29", True),
        ("0.31", "0.29", False),
        ("0.3", "0.25", False),
        ("-1.5", "1.5", False),
        ("1.3e+05", "1.3e+06", False),
        ("rank 8", "rank 7", False),
        ("RPS1000", "RPS1001", False),
        ("id 011", "id 11", False),
        ("nan", "1.0", False),
        ("1 2", "1", False),
        ("unexpected", "", False),
    ],
)
def test_output_comparison(actual, expected, is_match):
    assert matches_output(actual, expected, RELATIVE_TOLERANCE) == is_match
