"""Runs the CMake build of the extension module, and bundles the data sets that are available locally."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

import pybind11
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py

ROOT = Path(__file__).parent.resolve()


class CMakeBuild(build_ext):
    def build_extension(self, ext: Extension) -> None:
        if ext.optional:
            return  # the one CMake build makes it too, if it can
        output = Path(self.get_ext_fullpath(ext.name)).parent.resolve()
        configure = [
            *([] if sys.platform == "win32" else ["-GNinja"]),
            "-DCMAKE_BUILD_TYPE=Release",
            f"-DCMAKE_LIBRARY_OUTPUT_DIRECTORY_RELEASE={output}",
            f"-DPython_EXECUTABLE={sys.executable}",
            f"-Dpybind11_DIR={pybind11.get_cmake_dir()}",
            *shlex.split(os.environ.get("CMAKE_ARGS", "")),
        ]
        build_directory = os.environ.get("RCPPML_BUILD_DIR", self.build_temp)
        subprocess.run(["cmake", "--fresh", "-S", ROOT, "-B", build_directory, *configure], check=True)
        subprocess.run(["cmake", "--build", build_directory, "--config", "Release"], check=True)


def find_bundled_files() -> Iterator[Path]:
    """Yield the manifest, and the first file found for each data set that it marks for bundling."""
    manifest = ROOT / "data" / "manifest.toml"
    yield manifest
    directories = [ROOT / "data", *filter(None, [os.environ.get("RCPPML_DATA")])]
    for entry in tomllib.loads(manifest.read_text(encoding="utf-8")).values():
        variants = [entry.get("unpacked", entry), entry] if entry.get("bundle") else []
        candidates = ((Path(d, v["file"]).expanduser(), v["sha256"]) for v in variants for d in directories)
        for path, checksum in candidates:
            if path.is_file():
                if hashlib.sha256(path.read_bytes()).hexdigest() != checksum:
                    raise SystemExit(f"{path} does not have the checksum that {manifest} lists")
                yield path
                break


class BundleData(build_py):
    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            target = Path(self.build_lib, "rcppml_py", "_datasets", "files")
            shutil.rmtree(target, ignore_errors=True)
            target.mkdir(parents=True)
            for path in find_bundled_files():
                shutil.copyfile(path, target / path.name)


setup(
    ext_modules=[
        Extension("rcppml_py._core._cpu", sources=[]),
        Extension("rcppml_py._core._cuda", sources=[], optional=True),
    ],
    cmdclass={"build_ext": CMakeBuild, "build_py": BundleData},
)
