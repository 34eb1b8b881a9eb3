"""Carries the messages of one back end to the shards, and restores the arrays of a lost shard."""

import pickle
import tempfile
import uuid
import weakref
from collections.abc import Iterator
from contextlib import ExitStack

from rcppml_py._data.dask.shards import Bytes, Shard, ShardGroup

_MAX_ATTEMPTS = 4  # of one exchange; as many as Dask allows a task by default
_MAX_LOG_BYTES_IN_MEMORY = 1 << 20

type Message = tuple[Bytes, list[Bytes]]  # the commands for all shards, and a slice for each


class Session:
    """Updates are deterministic, so replaying their log restores a shard's arrays exactly."""

    def __init__(self, group: ShardGroup) -> None:
        self.bounds = group.bounds
        self._group, self._id = group, uuid.uuid4().hex
        self._shards: dict[int, Shard] = {}  # those that have run the full log
        resources = ExitStack()
        self._log = resources.enter_context(tempfile.SpooledTemporaryFile(_MAX_LOG_BYTES_IN_MEMORY))  # noqa: SIM115
        resources.callback(_close_shards, group, self._id, self._shards)
        weakref.finalize(self, resources.close)

    def exchange(self, updates: Message, query: Message) -> list[Bytes]:
        """Runs both messages on every shard, and returns the replies to `query`."""
        replies: dict[int, Bytes] = {}
        for _ in range(_MAX_ATTEMPTS):
            shards = self._group.get_shards()
            pending = {index: shard for index, shard in enumerate(shards) if index not in replies}
            self._restore_shards(pending)
            restored = {index: shard for index, shard in pending.items() if self._shards.get(index) is shard}
            replies |= self._execute(restored, updates, query)
            if len(replies) == len(shards):
                break
        else:
            raise RuntimeError(
                f"a Dask worker was lost in each of {_MAX_ATTEMPTS} attempts at one pass over the data; "
                "check the workers' logs and their memory limit"
            )
        if updates[0].size:
            self._log.seek(0, 2)
            pickle.dump(updates, self._log, pickle.HIGHEST_PROTOCOL)
        return [replies[index] for index in range(len(replies))]

    def _restore_shards(self, shards: dict[int, Shard]) -> None:
        new = {index: shard for index, shard in shards.items() if self._shards.get(index) is not shard}
        if not new:
            return
        self._shards.update(new)
        for updates in self._read_log():
            new = {index: new[index] for index in self._execute(new, updates)}
            if not new:
                return

    def _read_log(self) -> Iterator[Message]:
        size = self._log.seek(0, 2)
        self._log.seek(0)
        while self._log.tell() < size:
            yield pickle.load(self._log)

    def _execute(self, shards: dict[int, Shard], *messages: Message) -> dict[int, Bytes]:
        """The replies of the shards that were not lost."""
        calls = [
            (
                shard,
                (self._id, *(part for commands, slices in messages for part in (commands, slices[index]))),
            )
            for index, shard in shards.items()
        ]
        replies = {}
        for index, reply in zip(shards, self._group.call("execute", calls), strict=True):
            if reply is None:  # it may have run any part of the messages
                self._group.discard(self._shards.pop(index))
            else:
                replies[index] = reply
        return replies


def _close_shards(group: ShardGroup, session_id: str, shards: dict[int, Shard]) -> None:
    group.notify("close", [(shard, (session_id,)) for shard in shards.values()])
