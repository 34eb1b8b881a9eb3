"""The values of the global options: process-wide defaults, and the overrides of ``with`` blocks."""

import threading
import time
import weakref
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

# `options(...)` cannot know whether a `with` statement is about to enter it. So that a block's values never
# reach another thread, that thread waits until the result of the call is entered or discarded. This limits
# the wait if the result is stored instead.
_ENTER_TIMEOUT_SECONDS = 0.25

_defaults: dict[str, Any] = {"compat": "default", "threads": 0, "verbose": False, "gpu": "auto"}
_overrides: ContextVar[dict[str, Any] | None] = ContextVar("rcppml_py.options", default=None)
_pending_changes: list["_PendingChange"] = []
_condition = threading.Condition()

OPTION_NAMES = tuple(_defaults)


@dataclass(eq=False)
class _PendingChange:
    values: dict[str, Any]
    deadline: float
    thread_id: int = field(default_factory=threading.get_ident)
    replaced_defaults: dict[str, Any] = field(default_factory=dict)


class OptionChange:
    """A change of the innermost block's overrides or, outside any block, of the defaults."""

    def __init__(self, values: dict[str, Any]) -> None:
        self._change = _PendingChange(values, time.monotonic() + _ENTER_TIMEOUT_SECONDS)
        self._outer_overrides = _overrides.get()
        if self._outer_overrides is not None:
            _overrides.set(self._outer_overrides | values)
        elif values:
            with _condition:
                _pending_changes.append(self._change)
            weakref.finalize(self, _cancel_wait, self._change)

    def enter_block(self) -> None:
        """Restricts the change to the current thread or task."""
        change = self._change
        with _condition:
            if change in _pending_changes:
                _pending_changes.remove(change)
                _condition.notify_all()
            _defaults.update(change.replaced_defaults)
            change.replaced_defaults = {}
        _overrides.set((self._outer_overrides or {}) | change.values)

    def exit_block(self) -> None:
        _overrides.set(self._outer_overrides)


def get_option(name: str) -> Any:
    if name in (overrides := _overrides.get() or {}):
        return overrides[name]
    if _pending_changes:
        _apply_pending_changes()
    return _defaults[name]


def _cancel_wait(change: _PendingChange) -> None:
    with _condition:
        change.deadline = 0
        _condition.notify_all()


def _apply_pending_changes() -> None:
    with _condition:
        for change in tuple(_pending_changes):
            is_other_thread = change.thread_id != threading.get_ident()
            while is_other_thread and change in _pending_changes and time.monotonic() < change.deadline:
                _condition.wait(change.deadline - time.monotonic())
            if change in _pending_changes:
                change.replaced_defaults = {name: _defaults[name] for name in change.values}
                _defaults.update(change.values)
                _pending_changes.remove(change)
                _condition.notify_all()
