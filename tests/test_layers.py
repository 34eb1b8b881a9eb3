"""Dependency rules that import-linter cannot check: C++ includes, and Python imports at run time."""

import re
import subprocess
import sys

import pytest
from fixture_paths import REPOSITORY_ROOT

CPP_DIRECTORY = REPOSITORY_ROOT / "cpp"
# A directory includes only itself and later layers. Those of one layer do not include each other, which
# keeps the fit loop and the back ends independent.
CPP_LAYERS = [
    ["bindings"],
    ["compat"],
    ["cluster", "clustering", "depth", "diagnostics", "programs", "svd"],
    ["fit", "cpu", "cuda"],
    ["operations"],
    ["losses"],
    ["core"],
    ["random", "spz"],
    ["support"],
]
LAYER_INDEX = {directory: index for index, layer in enumerate(CPP_LAYERS) for directory in layer}


def get_layer_directory(relative_path):
    """The CUDA extension module has its bindings in cuda/bindings."""
    return "bindings" if relative_path.startswith("cuda/bindings/") else relative_path.split("/")[0]


def is_allowed_include(source, header):
    source_directory, header_directory = get_layer_directory(source), get_layer_directory(header)
    if header_directory == "fit":  # the other kernels do not use the fit loop
        return source_directory in ("fit", "bindings")
    if header_directory == source_directory:
        return True
    return LAYER_INDEX.get(header_directory, -1) > LAYER_INDEX[source_directory]


def list_cpp_includes():
    """The (source, header) pairs of the project's includes, relative to cpp/."""
    for path in sorted(CPP_DIRECTORY.glob("*/**/*")):
        source = path.relative_to(CPP_DIRECTORY).as_posix()
        if path.suffix in (".cpp", ".hpp", ".cu", ".cuh") and not source.startswith(
            ("tests/", "third_party/")
        ):
            for header in re.findall(
                r'^\s*#\s*include "(.+)"', path.read_text(encoding="utf-8"), re.MULTILINE
            ):
                yield source, header


def test_cpp_includes_follow_the_layers():
    includes = list(list_cpp_includes())
    assert includes
    assert [pair for pair in includes if not is_allowed_include(*pair)] == []


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("fit/a.cpp", "cpu/b.hpp"),
        ("cuda/a.cu", "fit/b.hpp"),
        ("cpu/a.cpp", "bindings/b.hpp"),
        ("core/a.cpp", "../fit/b.hpp"),
    ],
)
def test_upward_and_sibling_includes_are_detected(source, header):
    assert not is_allowed_include(source, header)


def test_default_mode_does_not_import_compat(tmp_path):
    script = """
import sys
sys.modules["rcppml_py._compat"] = None
import rcppml_py as rml
del rml._core.compat
rml.st_write(rml.data("pbmc_mini")[:40, :50], sys.argv[1])
A = rml.st_read(sys.argv[1])
rml.select_nmf_model(A, 2, seed=1, maxit=2).model.predict(A)
rml.nmf(rml.stream(A), 2, seed=1, maxit=2, sparse=True, test_fraction=0.1)
rml.reconstruct(rml.pca(A, 2)), rml.dclust(A, 10), rml.consensus_nmf(A, 2, 2, maxit=2), rml.nb_depth_model(A)
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.spz"], check=True)


def test_import_loads_no_optional_or_slow_package():
    code = "import sys, rcppml_py; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"matplotlib", "sklearn", "anndata", "rdata", "pooch", "scipy.stats"} & set(loaded.split())
