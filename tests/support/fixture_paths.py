"""Locations of the files that the tests read."""

from pathlib import Path

REPOSITORY_ROOT = Path(__file__).resolve().parents[2]
FIXTURE_DIRECTORY = REPOSITORY_ROOT / "tests" / "fixtures"
R_FILE_DIRECTORY = FIXTURE_DIRECTORY / "r"
REFERENCE_DIRECTORY = FIXTURE_DIRECTORY / "reference"
SAVED_MODEL_DIRECTORY = FIXTURE_DIRECTORY / "saved_models"
