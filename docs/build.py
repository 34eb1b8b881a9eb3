"""Builds the manual, the API reference and the rendered vignettes into site/.

python docs/build.py [--no-vignettes]
"""

import argparse
import importlib
import inspect
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from rcppml_py._api.pickle_aliases import DEFINING_MODULES
from rcppml_py._utils.result import Result

ROOT = Path(__file__).parents[1]
PAGES_DIRECTORY = ROOT / "build" / "docs"
PUBLIC_MODULES = "rcppml_py", "rcppml_py.tl", "rcppml_py.sklearn"


def copy_manual() -> None:
    shutil.rmtree(PAGES_DIRECTORY, ignore_errors=True)
    shutil.copytree(ROOT / "docs", PAGES_DIRECTORY, ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    (PAGES_DIRECTORY / "index.md").write_text(readme.replace("](docs/", "]("), encoding="utf-8")
    for page in ROOT.glob("CHANGELOG.md"):
        shutil.copy(page, PAGES_DIRECTORY)


def write_reference() -> None:
    """Write one page per topic, with the names that the public modules export from it."""
    pages = defaultdict(list)
    for module in map(importlib.import_module, PUBLIC_MODULES):
        for name in module.__all__:
            member = getattr(module, name)
            if not inspect.ismodule(member):
                topic = get_topic(member)
                heading = f"{module.__name__.replace('rcppml_py', 'rml')}.{name}"
                pages[topic].append(format_entry(member, heading))
    for result in Result.__subclasses__():
        topic = get_topic(result)
        if result.__doc__ and not any(f".{result.__name__}\n" in entry for entry in pages[topic]):
            pages[topic].append(format_entry(result, result.__name__))
    (PAGES_DIRECTORY / "reference").mkdir()
    for topic, entries in pages.items():
        text = "\n".join([f"# {topic}\n", *entries])
        (PAGES_DIRECTORY / "reference" / f"{topic}.md").write_text(text, encoding="utf-8")


def get_defining_module(member: type) -> str:
    return DEFINING_MODULES.get(member, member.__module__)


def get_topic(member: type) -> str:
    parts = get_defining_module(member).split(".")
    return parts[2] if parts[1] == "_api" else parts[1].lstrip("_")


def format_entry(member: type, heading: str) -> str:
    options = f"    options:\n      heading: {heading}\n      toc_label: {heading}\n"
    return f"::: {get_defining_module(member)}.{member.__name__}\n{options}"


def render_vignettes() -> None:
    for script in sorted((ROOT / "vignettes").glob("*.py")):
        if "from page import" in script.read_text(encoding="utf-8"):
            print(f"Rendering {script.name}", flush=True)
            subprocess.run(
                [sys.executable, script, PAGES_DIRECTORY / "vignettes"], check=True, stdout=subprocess.DEVNULL
            )
    for file in (PAGES_DIRECTORY / "vignettes").iterdir():
        if file.suffix not in (".md", ".png"):
            file.unlink()  # data files saved by a vignette are not published


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-vignettes", action="store_true", help="skip the vignettes, which take minutes")
    arguments = parser.parse_args()
    copy_manual()
    write_reference()
    if not arguments.no_vignettes:
        render_vignettes()
    subprocess.run([sys.executable, "-m", "mkdocs", "build"], cwd=ROOT, check=True)
