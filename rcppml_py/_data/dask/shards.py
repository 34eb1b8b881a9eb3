"""Shards: consecutive panels, laid out by a Dask actor that stays on one worker."""

import asyncio
import threading
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from distributed import Client, LocalCluster, get_worker, wait
from distributed.actor import ProxyRPC
from distributed.protocol import to_serialize
from numpy.typing import NDArray

from rcppml_py import _core
from rcppml_py._data.dask.partition import Panels, require_running_client
from rcppml_py._data.storage.base import Panel

_POLL_SECONDS = 0.2

type Bytes = NDArray[np.uint8]


class ShardActor:
    """Runs on a worker, which calls the methods of all its actors on one thread."""

    def __init__(
        self, matrices: list[Any], axis: _core.Axis, offset: int, is_transposed: bool, version: str
    ) -> None:
        if version != _core.VERSION:
            raise ValueError(f"rcppml_py {_core.VERSION} received a task from version {version}")
        threads = get_worker().state.nthreads
        views = [Panel(matrix.T if is_transposed else matrix, threads).view for matrix in matrices]
        self._panels = _core.ShardPanels(views, axis, offset, threads)
        self._sessions: dict[str, _core.ShardSession] = {}

    def execute(self, session_id: str, *buffers: Bytes) -> Bytes:
        """`buffers` holds the commands and the slice of each message. Returns the reply to the last."""
        if session_id not in self._sessions:
            self._sessions[session_id] = _core.ShardSession(self._panels)
        replies = list(map(self._sessions[session_id].execute, buffers[::2], buffers[1::2]))
        return replies[-1]

    def close(self, session_id: str) -> None:
        self._sessions.pop(session_id, None)


class Shard(NamedTuple):
    future: Any  # of the actor
    address: str


class ShardGroup:
    """The shards along one axis. Their bounds never change, so a lost one is replaced by an equal one."""

    def __init__(self, client: Client, panels: Panels, axis: _core.Axis, is_transposed: bool) -> None:
        self.bounds = [panels.bounds[index] for index in panels.shard_starts]
        self._client, self._panels, self._axis, self._is_transposed = client, panels, axis, is_transposed
        self._shards: list[Shard | None] = [None] * (len(self.bounds) - 1)
        self._used_addresses: set[str] = set()
        self._lock = threading.Lock()

    def get_shards(self) -> list[Shard]:
        """Creates those that do not exist, and replaces those that were lost."""
        require_running_client(self._client)
        with self._lock:
            self._release_colocated_shard()
            while indices := [index for index, shard in enumerate(self._shards) if not _is_alive(shard)]:
                self._create_shards(indices)
            return [shard for shard in self._shards if shard]

    def discard(self, shard: Shard) -> None:
        with self._lock:
            self._shards = [None if current is shard else current for current in self._shards]

    def call(self, method: str, calls: Sequence[tuple[Shard, tuple[Any, ...]]]) -> list[Any]:
        """Calls the actors concurrently. The result of one that is lost is None."""
        results: list[Any] = self._client.sync(self._call_all, method, calls)
        return results

    def notify(self, method: str, calls: Sequence[tuple[Shard, tuple[Any, ...]]]) -> None:
        """Like `call`, without waiting."""
        if self._client.status == "running":
            self._client.loop.add_callback(self._call_all, method, calls)

    def _release_colocated_shard(self) -> None:
        """After a loss two shards share a worker, until a new worker can take one."""
        addresses = [shard and shard.address for shard in self._shards]
        shared = [
            index for index, address in enumerate(addresses) if address and address in addresses[:index]
        ]
        if shared and self._client.nthreads().keys() - self._used_addresses:
            self._shards[shared[0]] = None

    def _create_shards(self, indices: list[int]) -> None:
        client, panels = self._client, self._panels
        ranges = list(pairwise(panels.shard_starts))
        wait(panels.futures)
        loads = Counter(shard.address for shard in self._shards if shard and _is_alive(shard))
        addresses, futures = sorted(client.nthreads()), []
        for index in indices:
            inputs = panels.futures[slice(*ranges[index])]
            holders = Counter(address for group in client.who_has(inputs).values() for address in group)
            # Of the workers with the fewest shards, the one that has the most of these panels.
            ranking = sorted(addresses, key=lambda address: (loads[address], -holders[address]))
            loads.update(ranking[:1])
            futures.append(
                client.submit(
                    ShardActor,
                    inputs,
                    self._axis,
                    self.bounds[index],
                    self._is_transposed,
                    _core.VERSION,
                    actor=True,
                    pure=False,
                    workers=ranking[:1] or None,
                    allow_other_workers=bool(ranking),
                )
            )
        self._used_addresses.update(loads)
        wait(futures)
        locations = client.who_has(futures)
        for index, future in zip(indices, futures, strict=True):
            self._shards[index] = None
            if locations.get(future.key):
                self._shards[index] = Shard(future, locations[future.key][0])
            elif future.status != "finished" and "Actor was lost" not in str(future.exception()):
                future.result()

    async def _call_all(self, method: str, calls: Sequence[tuple[Shard, tuple[Any, ...]]]) -> list[Any]:
        return await asyncio.gather(*(self._call(shard, method, arguments) for shard, arguments in calls))

    async def _call(self, shard: Shard, method: str, arguments: tuple[Any, ...]) -> Any:
        """Unlike `distributed.Actor`, this does not wait for the connection to a lost worker to time out."""
        client = self._client
        is_direct = client.direct_to_workers or isinstance(client.cluster, LocalCluster)
        worker = client.rpc(shard.address) if is_direct else ProxyRPC(client.scheduler, shard.address)
        task = asyncio.ensure_future(
            worker.actor_execute(
                function=method, actor=shard.future.key, args=list(map(to_serialize, arguments)), kwargs={}
            )
        )
        try:
            while _is_alive(shard) and not task.done():
                await asyncio.wait([task], timeout=_POLL_SECONDS)
            if not task.done() or isinstance(task.exception(), OSError):
                return None
        finally:
            task.cancel()
        response = task.result()
        if response["status"] != "OK":
            raise response["exception"]
        return response["result"]


def _is_alive(shard: Shard | None) -> bool:
    return shard is not None and shard.future.status == "finished"
