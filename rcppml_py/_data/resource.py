"""The choice between the CPU and a GPU."""

import os
from typing import cast, get_args

from rcppml_py._core.cuda import find_gpu_problem
from rcppml_py._utils.options import options
from rcppml_py._utils.types import Resource
from rcppml_py._utils.validation import check_choice
from rcppml_py._utils.warnings import warn


def resolve_resource(resource: Resource) -> Resource:
    """The first that is not "auto" of the argument, ``RCPPML_RESOURCE`` and ``options(gpu=)``."""
    check_choice("resource", resource, get_args(Resource))
    if resource == "auto":
        variable = os.environ.get("RCPPML_RESOURCE", "").strip().lower() or "auto"
        resource = cast(Resource, check_choice("RCPPML_RESOURCE", variable, get_args(Resource)))
    if resource == "auto" and options.gpu != "auto":
        resource = "gpu" if options.gpu else "cpu"
    if resource == "gpu" and (problem := find_gpu_problem()):
        warn(f'resource="gpu" runs on the CPU, since {problem}')
        return "cpu"
    return resource
