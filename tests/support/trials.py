"""Assertions over repeated simulations."""

from itertools import islice


def assert_min_successes(outcomes, min_count):
    """Consumes the lazy iterable `outcomes` only until `min_count` of them are true."""
    success_count = len(list(islice(filter(None, outcomes), min_count)))
    assert success_count == min_count, f"{success_count} trials succeeded, expected at least {min_count}"
