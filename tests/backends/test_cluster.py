"""What a fit on a cluster sends, and what the client and the workers hold."""

import gc
import time

import numpy as np
import pytest
from scipy import sparse

import rcppml_py as rml
from rcppml_py._core import COLUMNS

distributed = pytest.importorskip("distributed")
session = pytest.importorskip("rcppml_py._data.dask.session")

pytestmark = pytest.mark.parametrize("backend", ["dask"], indirect=True)


def record_message_sizes(monkeypatch):
    """A list that gets the bytes of each round trip."""
    sizes, exchange = [], session.Session.exchange

    def exchange_and_record(self, *messages):
        replies = exchange(self, *messages)
        buffers = [*replies, *(part for commands, slices in messages for part in (commands, *slices))]
        sizes.append(sum(buffer.nbytes for buffer in buffers))
        return replies

    monkeypatch.setattr(session.Session, "exchange", exchange_and_record)
    return sizes


@pytest.mark.parametrize("options", [{"maxit": 40}, {"loss": "gp", "dispersion": "per_col", "zi": "col"}])
def test_no_column_array_is_sent_during_the_iterations(backend, monkeypatch, options):
    """With maxit=40 the fit tries both starts. Without per-column parameters those send no column array."""
    column_count, rng = 6000, np.random.default_rng(0)
    counts = rng.poisson(rng.gamma(1, 1, (8, 2)) @ rng.gamma(1, 1, (2, column_count)))
    data, sizes, boundaries = backend.store(counts), record_message_sizes(monkeypatch), []
    options = {
        "maxit": 2,
        "tol": 0,
        "seed": 1,
        "on_iteration": lambda *_: boundaries.append(len(sizes)),
    } | options
    rml.nmf(data, 2, **options)
    first = boundaries[0] if "dispersion" in options else 0
    assert max(sizes[first : boundaries[-1]]) < column_count  # under one byte for each
    assert max(sizes[boundaries[-1] :]) > 8 * column_count  # the result


def test_workers_hold_each_entry_once_and_release_the_factors(backend, counts):
    client = distributed.get_client()
    data = backend.store(counts)
    rml.nmf(data, 2, loss="gp", seed=1, maxit=1, tol=0)
    ((axis, _), group), *other_groups = data.storage.shard_groups.items()
    assert (axis, other_groups) == (COLUMNS, [])
    panels, shards = data.storage.get_panels(COLUMNS).futures, group.get_shards()
    assert len({shard.address for shard in shards}) == 2
    holders = client.who_has(panels)
    assert [list(holders[panel.key]) for panel in panels] == [[shard.address] for shard in shards]

    def count_sessions(dask_worker):
        return sum(len(actor._sessions) for actor in dask_worker.state.actors.values())

    gc.collect()
    deadline = time.monotonic() + 30
    while any(client.run(count_sessions).values()):
        assert time.monotonic() < deadline


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((24, 24), {"symmetric": True}),
        ((24, 24), {"target_H": np.ones((2, 24)), "target_lambda": (0, 0.1), "test_fraction": 0.2}),
        ((24, 24), {"target_H": np.arange(24.0)[None] % 2, "target_lambda": (0, -0.5)}),
        ((24, 1), {"loss": "gp", "dispersion": "global"}),
        ((1, 24), {"loss": "nb"}),
    ],
)
def test_ambiguous_shapes_match_the_cpu(backend, shape, options):
    """An array's length does not tell its axis here."""
    counts = np.random.default_rng(0).poisson(2, shape).astype(np.float64)
    counts = counts + counts.T if "symmetric" in options else counts
    options = {"k": min(2, *shape), "seed": 1, "tol": 0, "maxit": 3, "patience": 0} | options
    expected, actual = rml.nmf(counts, **options), backend.fit(sparse.csc_array(counts), **options)
    np.testing.assert_allclose(actual.prod(), expected.prod(), rtol=1e-4, atol=1e-6)
