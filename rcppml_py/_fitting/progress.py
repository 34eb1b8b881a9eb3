"""Progress reporting for a running fit."""

import math
import sys
import time
from collections.abc import Callable
from typing import Any, Self

IterationCallback = Callable[[int, float, float], object]

_BAR_DELAY_SECONDS = 1.0


def _is_interactive() -> bool:
    """Whether output goes to a terminal or a notebook."""
    ipython = sys.modules.get("IPython")
    in_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


class Progress:
    """Reports each iteration to `on_iteration`, to stdout if `verbose`, or to a progress bar after a delay.

    All iterations of an initialization fit are reported as iteration 0.
    """

    def __init__(
        self, max_steps: int, verbose: bool, on_iteration: IterationCallback | None, name: str = "nmf"
    ) -> None:
        self._name = name
        self._max_steps, self._verbose, self._on_iteration = max_steps, verbose, on_iteration
        self._shows_bar = not verbose and _is_interactive()
        self._start_time, self._step_count = time.monotonic(), 0
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar is not None:
            self._bar.close()

    @property
    def has_listener(self) -> bool:
        """If not, the fit does not acquire the GIL."""
        return bool(self._shows_bar or self._verbose or self._on_iteration)

    def report(self, iteration: int, loss: float, test_loss: float = math.nan) -> bool:
        """Returns False, which tells the fit loop to continue."""
        self._step_count += 1
        if self._verbose:
            test = "" if math.isnan(test_loss) else f"  test loss {test_loss:.10g}"
            print(
                f"iteration {iteration:4d}  loss {loss:.10g}{test}" if iteration else "refining the start",
                flush=True,
            )
        if self._on_iteration and iteration:
            self._on_iteration(iteration, loss, test_loss)
        if self._bar is not None:
            self._bar.set_postfix_str("" if math.isnan(loss) else f"loss {loss:.6g}", refresh=False)
            self._bar.total = max(self._bar.total, self._step_count)
            self._bar.update()
        elif self._shows_bar and time.monotonic() - self._start_time > _BAR_DELAY_SECONDS:
            from tqdm import tqdm

            self._bar = tqdm(desc=self._name, total=self._max_steps, initial=self._step_count, leave=False)
        return False
