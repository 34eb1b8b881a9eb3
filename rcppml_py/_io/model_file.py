"""Saving and loading models."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from rcppml_py._io.model_codec import RecordTypes, decode_value, encode_value
from rcppml_py._utils.atomic_write import PathLike, open_atomic_write

FORMAT_VERSION = 2  # version 1 lacks some optional fields
_HEADER_KEY = "rcppml_py_model"
_ZIP_MAGIC = b"PK"


def save_model(model: object, path: PathLike, record_types: RecordTypes) -> None:
    arrays: dict[str, Any] = {}
    header = {"version": FORMAT_VERSION, "model": encode_value(model, arrays, record_types)}
    arrays[_HEADER_KEY] = np.frombuffer(json.dumps(header, allow_nan=False).encode("ascii"), dtype=np.uint8)
    with open_atomic_write(path) as file:
        np.savez(file, **arrays)


def is_model_file(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_ZIP_MAGIC)) == _ZIP_MAGIC


def read_model(path: Path, record_types: RecordTypes) -> Any:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
        if _HEADER_KEY not in arrays:
            raise ValueError("it is not a file from a model's save()")
        try:
            header = json.loads(arrays[_HEADER_KEY].tobytes())
            if header["version"] not in range(1, FORMAT_VERSION + 1):
                raise ValueError(
                    f"it has format version {header['version']}, and this release reads up to "
                    f"{FORMAT_VERSION}; upgrade rcppml_py"
                )
            return decode_value(header["model"], arrays, record_types)
        except (KeyError, TypeError, AttributeError, NotImplementedError, OSError) as error:
            raise ValueError(f"it is corrupt or from a later release ({error!r})") from error
