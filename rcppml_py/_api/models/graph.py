"""`GraphModel`: a fitted factor graph and its methods."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from rcppml_py._api.models.depth import DEPTH_RECORD_TYPES
from rcppml_py._api.models.nmf import NMF_RECORD_TYPES, NMFModel
from rcppml_py._api.models.svd import SVD_RECORD_TYPES
from rcppml_py._api.projection import nnls
from rcppml_py._api.svd_postprocessing import reconstruct
from rcppml_py._arrays.convert import is_sparse
from rcppml_py._arrays.named import attach_names
from rcppml_py._data.dataset import Dataset
from rcppml_py._data.open import load_matrix
from rcppml_py._graph.arguments import LOSS_KEYWORDS, select_keywords
from rcppml_py._graph.nodes import FactorConfig, is_dict_by_name
from rcppml_py._graph.parameters import TermParameters
from rcppml_py._graph.projection import compute_mean, project_on_svd, project_samples
from rcppml_py._graph.result import GraphResult, GraphState, InputState, LayerResult
from rcppml_py._graph.samples import Condition
from rcppml_py._graph.structure import Layer, Structure, Term
from rcppml_py._io.model_codec import RecordTypes
from rcppml_py._io.model_file import save_model
from rcppml_py._nmf.options import NMFOptions
from rcppml_py._nmf.result import Misc
from rcppml_py._utils.atomic_write import PathLike
from rcppml_py._utils.html import render_frame, render_panel
from rcppml_py._utils.options import resolve_thread_count
from rcppml_py._utils.types import Floats, MatrixLike, Names, Resource
from rcppml_py._utils.validation import check_choice


class GraphModel(GraphResult):
    """A fitted factor graph. A layer is read by its name, as ``model.fine.W`` or ``model["fine"]["W"]``.

    Attributes:
        layers: A `LayerResult` for each name, in graph order.
        total_loss, loss_history: The weighted sum of the terms' losses, at the end and in each iteration.
        objective_history: That sum with the regularization, which is non-increasing. None with penalties or
            `robust`.
        train_loss, test_loss, test_loss_history: Under a hold-out, the mean losses of the output's entries.
        samples, features: The names of the samples, and of each input's rows.
        input_names: None unless `multi_modal`.
        model: For one layer on one input, the result of `nmf` or `svd`.
        logger: The one that was passed to `fit`.
    """

    @classmethod
    def from_result(cls, result: GraphResult) -> Self:
        return cls(**vars(result))

    def summary(self) -> pd.DataFrame:
        """A row for each layer."""
        rows = {
            name: {
                "k": len(layer.d),
                "on": ", ".join(self.structure.layers[name].sources or self.structure.layers[name].inputs),
                "loss": layer.loss,
                "d_max": layer.d.max(),
                "d_min": layer.d.min(),
            }
            for name, layer in self.layers.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("layer")

    def prod(self, input: str | None = None, layer: str | None = None) -> Floats:
        """An input's fitted mean, as a dense matrix with a column for every sample, absent ones included.

        Args:
            input: Its name, which a graph with one input does not need.
            layer: The layer whose mean to return; by default the output.
        """
        input_name = self._resolve_input(input)
        if self.model is not None:
            return (
                self.model.prod() if isinstance(self.model, NMFModel) else np.asarray(reconstruct(self.model))
            )
        if self.compat == "R" and self.n_layers > 1:
            raise ValueError('the layers of a graph fitted with compat="R" have no joint mean')
        terms = self.structure.outputs
        if layer is not None:
            terms = tuple(self.structure.find_terms([check_choice("layer", layer, self.layers)]))
        terms = tuple(term for term in terms if term.input == input_name)
        if len(terms) != 1:
            raise ValueError(
                f"{'the output' if layer is None else f'layer {layer!r}'} has {len(terms)} means for input "
                f"{input_name!r}; pass a layer that has one"
            )
        return compute_mean(self, terms[0])

    def get_model(self, input: str | None = None, layer: str | None = None) -> NMFModel:
        """The W, d and H of one layer on one input, as a model with that input's loss and names.

        Its mean has no sample scales, covariates or other layers; `prod` has them.

        Args:
            input: Its name, which a graph with one input does not need.
            layer: A layer on that input; by default the first.
        """
        input_name = self._resolve_input(input)
        names = [
            name for name, x in self.structure.layers.items() if input_name in x.inputs and not x.sources
        ]
        fitted = self.layers[names[0] if layer is None else check_choice("layer", layer, names)]
        if isinstance(self.model, NMFModel):
            return self.model
        w = fitted.W[input_name] if isinstance(fitted.W, dict) else fitted.W
        names = list(fitted.scores.rownames)
        return NMFModel(
            w,
            fitted.d,
            fitted.H,
            self._build_misc(input_name, fitted, w),
            rownames=self.features[input_name],
            colnames=self.samples,
            factor_names=names,
            has_default_index=(
                self.has_default_index[input_name][0],
                isinstance(self._sample_labels, range),
            ),
        )

    def _build_misc(self, input_name: str, layer: LayerResult, w: Floats) -> Misc:
        """The input's loss, for `predict` and `evaluate`, and the guided samples, for `assess`."""
        misc = Misc(nonneg=(bool(w.min() >= 0), bool(layer.H.min() >= 0)), guided=self.guided)
        if self.state is None:
            return misc
        arguments = self.state.inputs[input_name].arguments
        options = NMFOptions.from_arguments(1, **select_keywords(arguments, LOSS_KEYWORDS))
        theta = layer.theta.get(input_name)
        return replace(
            misc,
            loss_type=options.loss,
            tweedie_power=options.power if options.loss == "tweedie" else None,
            dispersion_mode=None if theta is None else options.dispersion.mode,
            theta=theta,
            pi_row=layer.pi_row.get(input_name),
            mask_zeros=arguments["mask_zeros"] or None,
        )

    def _resolve_input(self, name: str | None) -> str:
        if name is None and not self.multi_modal:
            return next(iter(self.features))
        return check_choice("input", name, self.features)

    def predict(
        self,
        newdata: MatrixLike | Mapping[str, MatrixLike],
        Z: Any = None,
        *,
        threads: int | None = None,
        resource: Resource = "auto",
    ) -> Any:
        """The scores of new samples divided by d, as k x samples, with all other parameters fixed.

        Args:
            newdata: A dict of any of the inputs, or for a graph with one input, a matrix. Features are
                matched by name. A layer with no data for a sample gives it the mean scores of the fit.
            Z: The covariates of the new samples; with several conditions, a list in graph order.
            threads, resource: See `nmf`.

        Returns:
            A named array, or for several layers a dict of them.
        """
        if not is_dict_by_name(newdata) and self.multi_modal:
            raise TypeError(f"newdata must be a dict with any of the inputs {self.input_names}")
        matrices = dict(newdata) if is_dict_by_name(newdata) else {self._resolve_input(None): newdata}
        if not matrices or not matrices.keys() <= self.features.keys():
            raise ValueError(f"newdata has {list(matrices)}, but the inputs are {list(self.features)}")
        if self.compat == "R":
            return self._predict_as_r(matrices, threads)
        condition_count = len(self.state.conditions) if self.state else 0
        if Z is not None and not condition_count:
            raise ValueError("Z has no effect, since the graph has no factor_condition")
        covariates = [Z] * condition_count if condition_count == 1 or Z is None else Z
        if not isinstance(covariates, list | tuple) or len(covariates) != condition_count:
            raise ValueError(
                f"Z must be a list with the covariates of each of the {condition_count} conditions"
            )
        if self.state is None:
            scores, samples = self._predict_single_layer(next(iter(matrices.values())), threads, resource)
        else:
            thread_count = resolve_thread_count(threads)
            scores, matched = project_samples(self, self.state, matrices, covariates, thread_count, resource)
            samples = matched.names
        predicted = {
            name: attach_names((scores[name] / np.where(x.d > 0, x.d, 1)).T, x.scores.rownames, samples)
            for name, x in self.layers.items()
        }
        return predicted if self.n_layers > 1 else next(iter(predicted.values()))

    def _predict_single_layer(
        self, data: MatrixLike, threads: int | None, resource: Resource
    ) -> tuple[dict[str, Floats], Names]:
        (name,) = self.layers
        if isinstance(self.model, NMFModel):
            projected = self.model.predict(data, threads=threads, resource=resource)
            return {name: projected.h.T * projected.d}, projected.colnames
        dataset = Dataset.from_matrix(data, resolve_thread_count(threads), "newdata")
        return {name: project_on_svd(self.model, dataset)}, dataset.names[1]

    def _predict_as_r(self, matrices: dict[str, MatrixLike], threads: int | None) -> Any:
        if self.n_layers > 1:
            raise ValueError('predict does not support several layers that were fitted with compat="R"')
        (layer,) = self.layers.values()
        loadings = layer.W if self.multi_modal else dict.fromkeys(matrices, layer.W)
        names = [name for name in loadings if name in matrices]
        parts = [load_matrix(matrices[name]) for name in names]
        if len(parts) > 1:
            parts = [sparse.vstack([x if is_sparse(x) else sparse.csc_array(np.asarray(x)) for x in parts])]
        return nnls(w=np.vstack([loadings[name] for name in names]), A=parts[0], threads=threads, compat="R")

    def save(self, path: PathLike) -> None:
        """Write the model to a file that `load` reads, without its logger and its config's matrices."""
        config = self.config
        config = replace(
            config,
            seed=config.seed if np.isscalar(config.seed) else None,
            arguments={name: x for name, x in config.arguments.items() if _is_plain_value(x)},
        )
        save_model(replace(self, config=config, logger=None), path, GRAPH_RECORD_TYPES)

    def _describe(self) -> str:
        mode = ', compat="R"' if self.compat == "R" else ""
        status = "converged" if self.converged else "not converged"
        progress = f"loss {self.total_loss:.8g} after {self.total_iterations} iterations"
        return f"factor graph{mode}: {progress} ({status})"

    def __repr__(self) -> str:
        return (
            f"{self._describe()}\n{self.summary().to_string(float_format='{:.4g}'.format, index_names=False)}"
        )

    def _repr_html_(self) -> str:
        return render_panel(self._describe(), {"layers": render_frame(self.summary(), index=True)})


def _is_plain_value(value: Any) -> bool:
    return np.isscalar(value) or (isinstance(value, list | tuple) and all(map(np.isscalar, value)))


# These tags and the records' field names are the file format: renaming one needs a new version.
GRAPH_RECORD_TYPES: RecordTypes = {
    **NMF_RECORD_TYPES,
    **SVD_RECORD_TYPES,
    **DEPTH_RECORD_TYPES,
    "graph_model": GraphModel,
    "graph_layer_result": LayerResult,
    "graph_config": FactorConfig,
    "graph_structure": Structure,
    "graph_layer": Layer,
    "graph_term": Term,
    "graph_state": GraphState,
    "graph_input": InputState,
    "graph_term_parameters": TermParameters,
    "graph_condition": Condition,
}
