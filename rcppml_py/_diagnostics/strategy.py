"""The diagnostics of the default mode."""

from collections.abc import Sequence

from rcppml_py._data.dataset import Dataset
from rcppml_py._diagnostics import variance, zeros
from rcppml_py._diagnostics.context import DiagnosticContext
from rcppml_py._diagnostics.results import DispersionDiagnosis, ScoreTest, ZeroInflationDiagnosis
from rcppml_py._nmf.result import NMFResult
from rcppml_py._utils.blas import limit_blas_threads
from rcppml_py._utils.warnings import warn

DEFAULT_CV_THRESHOLD = 0.5
DEFAULT_EXCESS_ZERO_THRESHOLD = 0.05
DEFAULT_MIN_MEAN = 1e-6


class DiagnosticsStrategy:
    """The default mode. R's is `_compat.diagnostics.RDiagnosticsStrategy`."""

    def __init__(self, data: Dataset, model: NMFResult) -> None:
        self._context = DiagnosticContext.from_model(data, model)

    @limit_blas_threads()
    def run_score_test(self, powers: Sequence[float], test_nb: bool, min_mu: float) -> ScoreTest:
        _warn_if_min_mu_is_set(min_mu)
        return variance.run_score_test(self._context, powers, test_nb)

    @limit_blas_threads()
    def diagnose_dispersion(self, cv_threshold: float, min_mu: float) -> DispersionDiagnosis:
        _warn_if_min_mu_is_set(min_mu)
        return variance.diagnose_dispersion(self._context, cv_threshold)

    @limit_blas_threads()
    def diagnose_zero_inflation(self, threshold: float) -> ZeroInflationDiagnosis:
        return zeros.diagnose_zero_inflation(self._context, threshold)


def _warn_if_min_mu_is_set(min_mu: float) -> None:
    if min_mu != DEFAULT_MIN_MEAN:
        warn('min_mu has no effect without compat="R"')
