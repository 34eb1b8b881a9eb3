"""`NMFModel`: a fitted factorisation and its methods."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from rcppml_py._api.program_analysis import estimate_usage, find_markers
from rcppml_py._api.projection import predict
from rcppml_py._api.scoring import evaluate, log_likelihood
from rcppml_py._api.summaries import align, sparsity, summary
from rcppml_py._arrays.named import attach_index
from rcppml_py._io.model_codec import RecordTypes
from rcppml_py._io.model_file import save_model
from rcppml_py._nmf.ranks import RankSearch, RankTable
from rcppml_py._nmf.regularization import Prior
from rcppml_py._nmf.result import Misc, NMFResult
from rcppml_py._utils.atomic_write import PathLike
from rcppml_py._utils.html import render_frame, render_panel, render_text
from rcppml_py._utils.types import DispersionMode, Floats, MatrixLike
from rcppml_py._utils.validation import check_choice, check_flag, check_integer

_TRANSPOSED_MODES: dict[DispersionMode | None, DispersionMode] = {"per_row": "per_col", "per_col": "per_row"}


class NMFModel(NMFResult):
    """A factorisation whose fitted mean is ``w @ diag(d) @ h``.

    With zero inflation that is the mean before dropout. The fields of `misc` can also be read from the
    model itself, as ``model.converged`` or ``model["loss"]``.

    Attributes:
        w: Features x factors.
        d: The scale of each factor.
        h: Factors x samples.
    """

    evaluate = evaluate
    log_likelihood = log_likelihood
    align = align
    sparsity = sparsity
    summary = summary
    find_markers = find_markers
    estimate_usage = estimate_usage

    @classmethod
    def from_result(cls, result: NMFResult) -> Self:
        return cls(**vars(result))

    def predict(self, data: MatrixLike, **options: Any) -> "NMFModel":
        """See `rcppml_py.predict`."""
        model: NMFModel = predict(self, data, **options)
        return model

    def save(self, path: PathLike) -> None:
        """Write the model to a file that `load` reads. An existing file is replaced atomically."""
        save_model(self, path, NMF_RECORD_TYPES)

    def _repr_html_(self) -> str:
        title, _, fit_summary = repr(self).replace("\n  ", "\n").partition("\n")
        features = render_frame(self.top_features(5, "specificity"), index=False)
        return render_panel(title, {"fit": render_text(fit_summary), "top features": features})

    def prod(self) -> Floats:
        """The fitted mean, as a dense matrix."""
        return np.asarray((self.w * self.d) @ self.h)

    def sort(self, decreasing: bool = True) -> Self:
        """The factors in order of d."""
        return self.subset(
            np.argsort(-self.d if check_flag("decreasing", decreasing) else self.d, kind="stable")
        )

    def rename(self, names: Mapping[str, str] | Iterable[str]) -> Self:
        """The model with new factor names: one for each factor, or a mapping from the current names."""
        if isinstance(names, pd.Series) and not pd.api.types.is_integer_dtype(names.index):
            names = dict(zip(names.index, names, strict=True))
        if isinstance(names, Mapping):
            if unknown := [name for name in names if name not in self.factor_names]:
                raise KeyError(f"no factor {unknown[0]!r}; the factors are {', '.join(self.factor_names)}")
            names = [names.get(name, name) for name in self.factor_names]
        if isinstance(names, str | set) or not isinstance(names, Iterable):
            raise TypeError(f"names must be a list or a mapping, not {names!r}")
        if len(new_names := list(names)) != len(self.d):
            raise ValueError(f"names has {len(new_names)} names, for {len(self.d)} factors")
        for name in new_names:
            if not isinstance(name, str) or not name:
                raise TypeError(f"a factor's name must be a non-empty string, not {name!r}")
            if new_names.count(name) > 1:
                raise ValueError(f"several factors would have the name {name!r}")
        return replace(self, factor_names=list(map(str, new_names)))

    def t(self) -> Self:
        """The model of the transposed data."""
        misc = self.misc
        changes = {name: misc[name][::-1] for name in ("L1", "L2", "nonneg", "upper_bound")}
        if misc.dispersion_mode in _TRANSPOSED_MODES:
            changes["dispersion_mode"] = _TRANSPOSED_MODES[misc.dispersion_mode]
        else:
            for name in {"theta", "dispersion"} & set(misc):
                changes[name] = attach_index(np.full(self.dim[1], np.asarray(misc[name])[0]), self.colnames)
            changes["poisson_weight"] = None  # per feature, so invalid after transposition
        changes |= {
            "prior": misc.prior and misc.prior.transpose(),
            "projection_scale": None,
            "leverage_sum": None,
            "overdispersion": None,
            "test_fraction": None,  # the hold-out's hash is not symmetric
            "cv_seed": None,
            "guided": misc.guided_features,
            "guided_features": misc.guided,
        }
        misc = replace(misc, pi_row=misc.pi_col, pi_col=misc.pi_row, **changes)
        return replace(
            self,
            w=self.h.T,
            h=self.w.T,
            misc=misc,
            rownames=self.colnames,
            colnames=self.rownames,
            has_default_index=self.has_default_index[::-1],
        )

    def w_frame(self) -> pd.DataFrame:
        """w, labelled with feature and factor names."""
        return pd.DataFrame(self.w, index=self.rownames, columns=list(self.factor_names))

    def h_frame(self) -> pd.DataFrame:
        """h, labelled with factor and sample names."""
        return pd.DataFrame(self.h, index=list(self.factor_names), columns=self.colnames)

    def top_features(self, n: int = 10, by: Literal["weight", "specificity"] = "weight") -> pd.DataFrame:
        """Each factor's top `n` features, as a column of names (or indices, if the data has no names).

        "weight" ranks by w. "specificity" ranks by w * log(w / the feature's mean over the factors), with
        each factor summing to 1, which down-weights features that are high in every factor.
        """
        score = np.abs(self.w)
        if check_choice("by", by, ("weight", "specificity")) == "specificity":
            from scipy.special import rel_entr

            fractions = score / np.maximum(score.sum(axis=0), np.finfo(float).tiny)
            score = rel_entr(fractions, fractions.mean(axis=1, keepdims=True))
        order = np.argsort(-score, axis=0, kind="stable")[: check_integer("n", n, 1)]
        features = self.w_frame().index.to_numpy()
        return pd.DataFrame(features[order], columns=list(self.factor_names))

    def head(self, n: int = 7) -> str:
        """The model's description, the first `n` rows and columns of w and h, and `misc`."""
        return f"{self._format_head(n, w=self.w_frame(), h=self.h_frame())}\n\nmisc\n{self.misc!r}"

    def __repr__(self) -> str:
        misc = self.misc
        mode = ', compat="R"' if misc.compat == "R" else ""
        lines = ['{} x {} x {} factor model, loss="{}"{}'.format(*self.dim, misc.loss_type, mode)]
        if misc.loss is not None:
            status = "converged" if misc.converged else "not converged"
            lines.append(
                f"{misc.loss_kind or 'loss'}: {misc.loss:.8g} after {misc.iter} iterations ({status})"
            )
        lines.append("d: " + " ".join(f"{scale:.4g}" for scale in self.d[:10]) + " ..." * (len(self.d) > 10))
        if misc.support is not None:
            fractions = " ".join(f"{fraction:.2f}" for fraction in misc.support)
            lines.append(f"support: {fractions}")
        titles = {"theta": "size (theta)" if misc.loss_type == "nb" else "theta"}
        for name in ("theta", "dispersion", "pi_row", "pi_col"):
            if name in misc:
                low, median, high = np.quantile(misc[name], [0, 0.5, 1])
                text = f"{low:.3g}" if low == high else f"median {median:.3g}, from {low:.3g} to {high:.3g}"
                lines.append(f"{titles.get(name, name)}: {text}")
        return "\n  ".join(lines)


# These tags and the records' field names are the file format: renaming one needs a new version.
NMF_RECORD_TYPES: RecordTypes = {
    "nmf_model": NMFModel,
    "misc": Misc,
    "rank_search": RankSearch,
    "rank_table": RankTable,
    "prior": Prior,
}
