"""scikit-learn transformers, for data laid out as samples x features."""

from rcppml_py._utils.optional import import_optional

import_optional("sklearn", "sklearn")

from rcppml_py.sklearn._depth import DepthResiduals  # noqa: E402
from rcppml_py.sklearn._nmf import NMF  # noqa: E402

__all__ = ["NMF", "DepthResiduals"]
