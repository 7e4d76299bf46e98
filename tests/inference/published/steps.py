"""The steps around BodyPressure's networks, written plainly with NumPy, SciPy and OpenCV."""
import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Array = NDArray[Any]


def mode(values: Array, around: int, reach: int) -> int | None:
    near = values[abs(values - around) < reach]
    return int(np.bincount(near).argmax()) if near.size else None


def cleaned_depth(raw: Array, mat_from_pixel: Array) -> Array:
    warped = cv2.warpPerspective(raw, mat_from_pixel, (84, 192))
    before = ndimage.zoom(warped, (128 / 192, 56 / 84), order=1)[:, 1:-1].astype(int)
    image = before.copy()
    usual = int(np.bincount(before[:20].ravel()).argmax())
    for column in range(54):
        window = before[:, max(0, column - 10):min(53, column + 10)]
        for rows, fill, low, high in ((np.arange(16), mode(window[:20], usual, 50), 1800, 2200),
                                      (-np.arange(16), mode(window[107:127], usual, 40), 1700, 2300)):
            if fill is None:
                break
            checked = image[rows[:15], column]
            image[rows[:1 + ((checked < low) | (checked > high)).sum()], column] = fill
    hairy = image.copy()
    for row in range(2, 40):
        for column in range(2, 52):
            around = hairy[row - 2:row + 2, column - 2:column + 2]
            if hairy[row, column] < 1800 <= around.max():
                image[row, column] = around[around >= 1800].min()
    image[127] = 0
    return np.asarray(image, np.float32)


def reference_pressure(readings: Array, mass_kg: float) -> Array:
    crop = np.vstack([np.zeros((3, 84)), readings[:187]])[:, 4:81]
    image = ndimage.zoom(ndimage.gaussian_filter(crop, 0.5 / 0.345), (64 / 190, 27 / 77), order=1)
    return np.asarray(image * 9.81 * mass_kg / (image.sum() * 0.0264 * 0.0286) / 133.322, np.float32)


def lowest_in_each_cell(x: Array, y: Array, height: Array) -> Array:
    levels = np.full((64, 27), 20_000)
    for column, row, level in zip((x / 0.0286 * 1.04).astype(int), 63 - (y / 0.0286).astype(int),
                                  (height / 0.0286 * 1000).astype(int)):
        if 0 <= column < 27 and 0 <= row < 64:
            levels[row, column] = min(levels[row, column], level)
    levels[levels == 20_000] = 0
    levels[63, 0] = min(levels[63, 0], 0)
    millimetres = levels.astype(np.float32) * np.float32(0.0286)
    padded = np.pad(np.minimum(millimetres, 0), 1)
    around = sum(padded[row:row + 64, column:column + 27] for row, column in np.ndindex(3, 3) if (row, column) != (1, 1))
    return np.asarray(np.trunc(np.where(around != 0, around / 8, millimetres)), np.float32)


def dmr(vertices: Array) -> Array:
    return lowest_in_each_cell(vertices[:, 0], vertices[:, 1], -(vertices[:, 2] + 0.4064))


def pmr(vertices: Array, bed_shift_mm: float) -> Array:
    return lowest_in_each_cell(vertices[:, 0] + 0.012, vertices[:, 1] + 0.035, vertices[:, 2] - bed_shift_mm / 1000)


def limits() -> Array:
    """24×3×2, before they are doubled."""
    def even(*reaches: float) -> Array:
        return np.outer(reaches, [-1, 1])

    table = np.tile(even(0.01, 0.01, 0.01), (24, 1, 1))
    table[0] = even(0.5933865286, 2 * math.pi, 1.2157622004)
    table[1] = [[-1.5793940868, 0.3097956806], [-0.5881754611, 0.5689768556], [-0.5323249722, 0.6736965222]]
    table[[3, 6, 9, 12, 15]] = even(math.pi / 3, math.pi / 36, math.pi / 36)
    table[4, 0] = -0.02268926111, 2.441713561
    table[[7, 20]] = even(*[math.pi / 6] * 3)
    arm = np.array([[-1.551596394, 2.206094311], [-2.455676183, 0.7627082389], [-1.570795, 2.188641033]])
    table[13], table[16] = arm / 3, 2 * arm / 3
    table[18, 1] = -2.570867817, 0.04799651389
    for left in (1, 4, 7, 13, 16, 18, 20):
        table[left + 1] = np.vstack([table[left, :1], -table[left, 1:, ::-1]])
    return table


def parameters(values: Array) -> dict[str, Array]:
    low, high = 2 * limits().transpose(2, 0, 1)
    middle, reach = (low + high) / 2, (high - low) / 2
    angles = np.r_[np.arctan2(values[16:19], values[13:16]), values[19:88]].reshape(24, 3)
    return {"values": values, "betas": 3 * np.tanh(values[:10] / 3), "pelvis": values[10:13],
            "angles": middle + reach * np.tanh((angles - middle) / reach)}
