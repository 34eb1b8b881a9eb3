"""The result of `consensus_nmf`."""

from rcppml_py._api.models.nmf import NMF_RECORD_TYPES
from rcppml_py._clustering.consensus import ConsensusResult
from rcppml_py._clustering.hierarchy import Hierarchy
from rcppml_py._io.model_codec import RecordTypes
from rcppml_py._io.model_file import save_model
from rcppml_py._utils.atomic_write import PathLike


class Consensus(ConsensusResult):
    """The result of `consensus_nmf`.

    Attributes:
        consensus: The agreement of each pair of rows, from 0 to 1.
        models: The fits.
        clusters: Each row's cluster, numbered in order of appearance; a Series if the rows have names.
        cophenetic: The correlation of the tree's distances with 1 - `consensus`. It is 1 if all fits agree.
        hclust: The tree, by average linkage.
        knn: None for the method "hard".
    """

    def save(self, path: PathLike) -> None:
        """Write the result, with its fits, to a file that `load` reads."""
        save_model(self, path, CONSENSUS_RECORD_TYPES)


# These tags and the records' field names are the file format.
CONSENSUS_RECORD_TYPES: RecordTypes = {**NMF_RECORD_TYPES, "consensus": Consensus, "hierarchy": Hierarchy}
