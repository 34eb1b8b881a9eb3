"""`read_modalities`: a 10x file as a dict of matrices."""

from typing import Any

from rcppml_py._io.readers.matrix import read_matrix_file
from rcppml_py._io.readers.tenx import EACH_TYPE
from rcppml_py._utils.atomic_write import PathLike


def read_modalities(path: PathLike) -> dict[str, Any]:
    """Read a 10x directory or .h5 file as a matrix for each feature type, which `nmf` fits jointly.

    The keys are the file's types, such as "Gene Expression" and "Antibody Capture". Each matrix is what
    `read_matrix` returns for that `feature_type`. A file that lists no types has only "Gene Expression".
    """
    matrices: dict[str, Any] = read_matrix_file(path, feature_type=EACH_TYPE)
    return matrices
