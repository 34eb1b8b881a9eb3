"""Locates a data set's file: in the package, in ``RCPPML_DATA``, or by download."""

import functools
import gzip
import hashlib
import os
import tomllib
from pathlib import Path
from typing import Any

from rcppml_py._utils.atomic_write import open_atomic_write
from rcppml_py._utils.validation import check_choice

# The build copies data/ into a wheel. A checkout or an editable install reads data/ directly.
_WHEEL_DIRECTORY = Path(__file__).parent / "files"
_BUNDLED_DIRECTORY = _WHEEL_DIRECTORY if _WHEEL_DIRECTORY.is_dir() else Path(__file__).parents[2] / "data"


@functools.cache
def load_manifest() -> dict[str, Any]:
    return tomllib.loads((_BUNDLED_DIRECTORY / "manifest.toml").read_text(encoding="utf-8"))


def data_path(name: str) -> Path:
    """Return the path of a data set: a .spz file for pbmc_mini and pbmc3k, otherwise RcppML's .rda file.

    The package is searched first, then the directory in the environment variable ``RCPPML_DATA``. Otherwise
    the file is downloaded once into the user's cache. Its checksum is always verified.
    """
    entry = load_manifest()[check_choice("name", name, load_manifest())]
    if "unpacked" not in entry:
        return _find_local_file(entry) or _download(name, entry)
    return _find_local_file(entry["unpacked"]) or _extract_file(name, entry)


def _has_valid_checksum(path: Path, entry: dict[str, Any]) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == entry["sha256"]


def _find_local_file(entry: dict[str, Any]) -> Path | None:
    for directory in filter(None, (str(_BUNDLED_DIRECTORY), os.environ.get("RCPPML_DATA"))):
        path = Path(directory, entry["file"]).expanduser().absolute()
        if _has_valid_checksum(path, entry):
            return path
        if path.exists():
            raise ValueError(f"the SHA-256 checksum of {path} is not the expected {entry['sha256']}")
    return None


def _get_cache_directory() -> Path:
    import pooch

    return Path(pooch.os_cache("rcppml_py"))


def _download(name: str, entry: dict[str, Any]) -> Path:
    import pooch

    if "url" not in entry:
        raise FileNotFoundError(f"{_BUNDLED_DIRECTORY / entry['file']} is missing; reinstall rcppml_py")
    try:
        return Path(
            pooch.retrieve(entry["url"], f"sha256:{entry['sha256']}", entry["file"], _get_cache_directory())
        )
    except (OSError, ValueError) as error:
        raise FileNotFoundError(
            f"the data set {name} is not installed and could not be downloaded. Download {entry['url']}, "
            f"save it as {entry['file']}, and set the environment variable RCPPML_DATA to its directory. "
            f"The download failed with: {error}"
        ) from error


def _extract_file(name: str, entry: dict[str, Any]) -> Path:
    """Extract the file from the R raw vector in which it is published."""
    unpacked = entry["unpacked"]
    path = _get_cache_directory() / str(unpacked["file"])
    if not _has_valid_checksum(path, unpacked):
        content = gzip.decompress((_find_local_file(entry) or _download(name, entry)).read_bytes())
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_atomic_write(path) as output:
            output.write(content[unpacked["offset"] : unpacked["offset"] + unpacked["length"]])
    return path
