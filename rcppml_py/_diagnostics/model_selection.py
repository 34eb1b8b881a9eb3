"""Selects the family, the dispersion mode and the zero inflation in sequence."""

from collections.abc import Iterable
from dataclasses import dataclass
from textwrap import indent

import numpy as np

from rcppml_py._diagnostics.results import DispersionDiagnosis, ZeroInflationDiagnosis
from rcppml_py._diagnostics.strategy import (
    DEFAULT_CV_THRESHOLD,
    DEFAULT_EXCESS_ZERO_THRESHOLD,
    DEFAULT_MIN_MEAN,
    DiagnosticsStrategy,
)
from rcppml_py._fitting.losses import COUNT_LOSSES
from rcppml_py._nmf.likelihood import compute_log_likelihood
from rcppml_py._nmf.result import NMFResult
from rcppml_py._nmf.scoring import open_model_data
from rcppml_py._nmf.selection import DistributionChoice, SelectionStrategy
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import DispersionMode, ZeroInflation


@dataclass(frozen=True, eq=False, repr=False)
class ModelSelection(Result):
    """The result of `select_nmf_model`: the final fit, the three choices, and the evidence for each."""

    model: NMFResult
    loss: str
    dispersion: DispersionMode
    zi: ZeroInflation
    distribution_evidence: DistributionChoice
    dispersion_evidence: DispersionDiagnosis
    zi_evidence: ZeroInflationDiagnosis | None

    def __repr__(self) -> str:
        dispersion_note = " (mse fits one variance for all entries)" if self.loss == "mse" else ""
        is_zi_rejected = self.zi == "none" and self.zi_evidence and self.zi_evidence.has_zi
        zi_note = " (fitting it did not improve the criterion)" if is_zi_rejected else ""
        steps = {
            f"Family: {self.loss}": self.distribution_evidence,
            f"Dispersion: {self.dispersion}{dispersion_note}": self.dispersion_evidence,
            f"Zero inflation: {self.zi}{zi_note}": self.zi_evidence
            or "Not tested: requires gp or nb, and integer counts with observed zeros",
            "Final fit": self.model,
        }
        return "\n\n".join(
            f"{n}. {title}\n{indent(str(body), '   ')}" for n, (title, body) in enumerate(steps.items(), 1)
        )


def select_noise_model(
    selection: SelectionStrategy,
    diagnostics: type[DiagnosticsStrategy],
    distributions: str | Iterable[str],
    criterion: str,
) -> ModelSelection:
    families = selection.compare(distributions, criterion, profiles_power=True)
    model, dataset = families.models[families.loss], selection.data
    # The diagnostics use the entries that the model was fitted to.
    data = open_model_data(model, dataset, dataset.threads)
    strategy = diagnostics(data, model)
    dispersion = strategy.diagnose_dispersion(DEFAULT_CV_THRESHOLD, DEFAULT_MIN_MEAN)
    has_zeros = dataset.count > dataset.stats.nonzeros
    supports_zi = families.loss in COUNT_LOSSES and dataset.is_counts and has_zeros
    zeros = strategy.diagnose_zero_inflation(DEFAULT_EXCESS_ZERO_THRESHOLD) if supports_zi else None
    zi = zeros.zi_mode if zeros else "none"
    if zi != "none":
        inflated = selection.fit_with_loss(loss=families.loss, zi=zi)
        # On small, overdispersed matrices, overfitted means resemble zero inflation. Keep zi only if the
        # log-likelihood increase exceeds the BIC or AIC penalty.
        parameter_count = dataset.shape[zi == "col"]
        penalty = parameter_count * (np.log(dataset.count / parameter_count) / 2 if criterion == "bic" else 1)
        if compute_log_likelihood(inflated, data) - compute_log_likelihood(model, data) > penalty:
            # Dropout resembles overdispersion, so the dispersion is diagnosed again with dropout in the
            # model.
            model, strategy = inflated, diagnostics(data, inflated)
            dispersion = strategy.diagnose_dispersion(DEFAULT_CV_THRESHOLD, DEFAULT_MIN_MEAN)
        else:
            zi = "none"
    mode = "none" if families.loss == "poisson" else dispersion.mode
    if mode not in ("global", "none") and families.loss != "mse":
        power = model.misc.tweedie_power
        model = selection.fit_with_loss(
            loss=families.loss, dispersion=dispersion.mode, zi=zi, tweedie_power=power
        )
    return ModelSelection(model, families.loss, mode, zi, families, dispersion, zeros)
