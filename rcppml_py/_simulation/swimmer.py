"""R's `simulateSwimmer`."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rcppml_py._utils.random import create_r_stream, draw_r_normals, parse_seed
from rcppml_py._utils.result import Result
from rcppml_py._utils.types import Floats
from rcppml_py._utils.validation import check_choice, check_flag, check_integer, check_number, check_positive

# Points are complex numbers, x + iy.
_PIXELS = (np.arange(1, 33) + 1j * np.arange(1, 33)[:, None]).ravel()
_JOINTS = ((15 + 16j, 180), (17 + 16j, 0), (15 + 21j, 180), (17 + 21j, 0))


@dataclass(frozen=True, eq=False, repr=False)
class Swimmer(Result):
    """``w @ h`` is the images without the torso. `limb_positions` is each limb's position, 0 to 3."""

    A: Any
    w: Floats
    h: Floats
    limb_positions: NDArray[np.int64]


def _render_segment(start: complex, direction: complex, width: float) -> Floats:
    offsets = _PIXELS - start
    nearest = direction * np.clip((offsets / direction).real, 0, 1) if direction else 0
    return np.asarray(np.exp(-(np.abs(offsets - nearest) ** 2) / (2 * width**2)))


def simulateSwimmer(
    n_images: int = 256,
    style: Literal["stick", "gaussian"] = "stick",
    sigma: float = 1.5,
    noise: float = 0,
    seed: int | None = None,
    return_factors: bool = False,
) -> Any:
    """Simulate images of a figure with four limbs in four positions each, as sparse images x 1024 pixels.

    Args:
        n_images: 256 or more generates every pose once; fewer are sampled at random, as in R.
        style: "stick" for binary strokes, or "gaussian" for blurred strokes.
        sigma: The blur of the "gaussian" style.
        noise: The standard deviation of Gaussian noise.
        seed: As for R's ``set.seed``.
        return_factors: Return a `Swimmer`, with the limbs and their positions.
    """
    n_images, noise = check_integer("n_images", n_images, 1), check_number("noise", noise, 0)
    is_stick = check_choice("style", style, ("stick", "gaussian")) == "stick"
    blur = 1 if is_stick else check_positive("sigma", sigma) / 1.5
    torso = _render_segment(16 + 11j, 0, 2.5 * blur) + _render_segment(16 + 14j, 7j, 1.2 * blur)
    directions = [
        (joint, 8 * np.exp(1j * np.radians(angle + 45 * i))) for joint, angle in _JOINTS for i in range(4)
    ]
    limbs = np.array([_render_segment(*limb, 0.8 if is_stick else 1.2 * blur) for limb in directions])
    torso = np.where(torso > 0.3, 1.0, 0.0) if is_stick else torso / torso.max()
    limbs = np.where(limbs > 0.2, 1.0, 0.0) if is_stick else limbs / limbs.max(axis=1)[:, None]
    stream = create_r_stream(parse_seed("seed", seed))
    if n_images >= 256:
        positions = np.arange(256)[:, None] // 4 ** np.arange(4) % 4
    else:
        samples = [stream.sample_without_replacement(4, 1)[0] for _ in range(4 * n_images)]
        positions = np.array(samples).reshape(4, n_images).T
    w = np.eye(4)[positions].reshape(len(positions), 16)
    images = torso + w @ limbs
    if noise:
        normals = draw_r_normals(stream, images.size).reshape(images.shape, order="F")
        images = np.maximum(0, images + noise * normals)
    matrix = sparse.csc_array(images)
    return Swimmer(matrix, w, limbs, positions) if check_flag("return_factors", return_factors) else matrix
