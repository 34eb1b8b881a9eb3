"""The results of `estimate_usage` and `compare_factors`."""

from rcppml_py._io.model_codec import RecordTypes
from rcppml_py._io.model_file import save_model
from rcppml_py._programs.comparison import ComparisonResult
from rcppml_py._programs.usage import UsageResult
from rcppml_py._utils.atomic_write import PathLike
from rcppml_py._utils.validation import check_number


class Usage(UsageResult):
    """The result of `estimate_usage`. The tables are samples x factors.

    Attributes:
        usage: The fraction of a sample's counts that each factor explains.
        se: Its standard error, with w taken as known.
        lower, upper: The confidence limits at `level`, clipped to [0, 1].
        misfit: Each sample's excess of squared residuals over their expectation. It ranks the samples that
            the model lacks a factor for, and is not a z-score.
    """

    def save(self, path: PathLike) -> None:
        """Write the result to a file that `load` reads."""
        save_model(self, path, PROGRAM_RECORD_TYPES)


class FactorComparison(ComparisonResult):
    """The result of `compare_factors`.

    Attributes:
        similarity: The model's factors x the reference's.
        matches: For each factor, its `reference` and `similarity` in the one-to-one assignment with the
            maximum total, and the most similar other one as `alternative` and `alternative_similarity`.
            If the reference has fewer factors than the model, some have no match.
        feature_count: The number of features that were compared.
    """

    def get_names(self, min_similarity: float = 0.8) -> dict[str, str]:
        """The names of the matches with at least this similarity, for `NMFModel.rename`."""
        is_similar = self.matches["similarity"] >= check_number("min_similarity", min_similarity, -1, 1)
        return {str(factor): str(name) for factor, name in self.matches["reference"][is_similar].items()}

    def save(self, path: PathLike) -> None:
        """Write the result to a file that `load` reads."""
        save_model(self, path, PROGRAM_RECORD_TYPES)


# These tags and the records' field names are the file format.
PROGRAM_RECORD_TYPES: RecordTypes = {"usage": Usage, "factor_comparison": FactorComparison}
