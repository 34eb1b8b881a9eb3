"""`SVDModel`: a fitted decomposition and its methods."""

import pandas as pd

from rcppml_py._api.svd_postprocessing import get_model_view, predict, reconstruct, variance_explained
from rcppml_py._io.model_codec import RecordTypes
from rcppml_py._io.model_file import save_model
from rcppml_py._svd.result import SVDMisc, SVDResult
from rcppml_py._utils.atomic_write import PathLike
from rcppml_py._utils.html import render_frame, render_panel


class SVDModel(SVDResult):
    """The centred and scaled data as ``u @ diag(d) @ v.T``.

    The fields of `misc` can also be read from the model itself, as ``model.row_means``.

    Attributes:
        u: Features x factors: the loadings.
        d: The singular values.
        v: Samples x factors. The samples' scores are ``v * d``.
    """

    predict = predict
    reconstruct = reconstruct
    variance_explained = variance_explained

    @property
    def dim(self) -> tuple[int, int, int]:
        """(m, n, k)."""
        return get_model_view(self, None).get_dimensions()

    def u_frame(self) -> pd.DataFrame:
        """u, labelled with feature and factor names."""
        return pd.DataFrame(self.u, index=self.rownames, columns=list(self.factor_names))

    def v_frame(self) -> pd.DataFrame:
        """v, labelled with sample and factor names."""
        return pd.DataFrame(self.v, index=self.colnames, columns=list(self.factor_names))

    def save(self, path: PathLike) -> None:
        """Write the model to a file that `load` reads. An existing file is replaced atomically."""
        save_model(self, path, SVD_RECORD_TYPES)

    def head(self, n: int = 7) -> str:
        """The model's description, and the first `n` rows and columns of u and v."""
        return self._format_head(n, u=self.u_frame(), v=self.v_frame())

    def _format_title(self) -> str:
        kind = ("scaled PCA" if self.misc.scaled else "PCA") if self.misc.centered else "SVD"
        mode = ', compat="R"' if self.misc.compat == "R" else ""
        return f"rank-{len(self.d)} {kind} of a {len(self.u)} x {len(self.v)} matrix{mode}"

    def __repr__(self) -> str:
        d = " ".join(f"{value:.4g}" for value in self.d[:10]) + f" ... {self.d[-1]:.4g}" * (len(self.d) > 10)
        return (
            f"{self._format_title()}\n  d: {d}\n  variance explained: {self.variance_explained().sum():.1%}"
        )

    def _repr_html_(self) -> str:
        table = pd.DataFrame(
            {"d": self.d, "variance explained": self.variance_explained()}, list(self.factor_names)
        )
        return render_panel(self._format_title(), {"factors": render_frame(table)})


# These tags and the records' field names are the file format: renaming one needs a new version.
SVD_RECORD_TYPES: RecordTypes = {"svd_model": SVDModel, "svd_misc": SVDMisc}
