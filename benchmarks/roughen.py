"""Copy a generated SLP lab folder, uncovered frames only, with the faults that real recordings have.

Marks get more noise, slips and exchanged sides; the body gets clothes and a pillow beside the head; the mat is shifted,
answers non-linearly, saturates and has dead cells; the depth gets noise and holes. The true poses stay as they were.
"""
import argparse
import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import io, ndimage

Array = NDArray[np.float64]

LEGS, ARMS = [5, 4, 3, 2, 1, 0, *range(6, 14)], [*range(6), 11, 10, 9, 8, 7, 6, 12, 13]
HIPS_AND_SHOULDERS, NECK, HEAD_TOP = [2, 3, 8, 9], 12, 13
TAXEL_M, DEPTH_PIXEL_M = 0.0103, 0.0057


def warp(homography: Array, points: Array) -> Array:
    mapped = np.c_[points, np.ones(len(points))] @ homography.T
    return np.asarray(mapped[:, :2] / mapped[:, 2:])


def rough_marks(on_mat: Array, strength: float, rng: np.random.Generator) -> Array:
    slips = rng.random((14, 1)) < 0.04 * strength
    marks = on_mat + rng.normal(size=(14, 2)) * np.where(slips, 0.15, 0.015 * strength) / TAXEL_M
    for exchange in ([LEGS], [ARMS], [LEGS, ARMS]):
        if rng.random() < 0.04 * strength:
            for order in exchange:
                marks = marks[order]
    return np.asarray(marks)


def rough_depth(depth_mm: Array, marks: Array, strength: float, rng: np.random.Generator) -> Array:
    """`marks` are in this image's pixels."""
    known = depth_mm > 0
    row, column = np.indices(depth_mm.shape)
    middle = marks[HIPS_AND_SHOULDERS].mean(0)
    nearby = depth_mm[known & (np.hypot(column - middle[0], row - middle[1]) < 0.6 / DEPTH_PIXEL_M)]
    bed = float(np.bincount(nearby.astype(int)).argmax())
    height = (bed - np.where(known, depth_mm, ndimage.maximum_filter(depth_mm, 3))).clip(-60)

    # A shirt and shorts: they bridge hollows, stand off the skin and wrinkle.
    clothed = ndimage.gaussian_filter(1.0 * (np.hypot(column - middle[0], row - middle[1] - 15) < 0.4 / DEPTH_PIXEL_M), 4)
    folds = np.abs(ndimage.gaussian_filter(rng.normal(size=height.shape), rng.uniform(2, 6, 2)))
    cloth = ndimage.grey_closing(height, 5) + 4 * strength * folds / folds.mean()
    height = np.where(cloth > 25, height + clothed * (cloth - height), height)

    # The pillow stays under the head: it fills the space around it and never covers the face.
    head = marks[[NECK, HEAD_TOP]].mean(0) + rng.normal(0, 6, 2)
    extent = ((column - head[0]) * DEPTH_PIXEL_M / 0.3) ** 4 + ((row - head[1] + 8) * DEPTH_PIXEL_M / 0.17) ** 4
    if rng.random() < 0.6 * strength:
        height = np.where(extent < 1, np.maximum(height, rng.uniform(40, 90) * np.sqrt((1 - extent).clip(0))), height)

    rough = np.where(depth_mm > bed + 60, depth_mm, bed - height) + rng.normal(0, 2 * strength, height.shape)
    holes = ndimage.gaussian_filter(rng.normal(size=height.shape), 3)
    return np.where(known & (holes < holes.std() * (2.6 - 0.3 * strength)), rough, 0)


def rough_mat(counts: Array, shift_m: Array, dead: NDArray[np.bool_], strength: float, rng: np.random.Generator) -> Array:
    """Bone under the skin makes peaks that the surface's shape does not."""
    bones = ndimage.gaussian_filter(rng.normal(size=counts.shape), 4)
    level = counts.max() + 1
    rough = level * (counts / level) ** (1 + 0.4 * strength) * np.exp(0.3 * strength * bones / bones.std())
    rough = 3 * ndimage.shift(rough, shift_m / TAXEL_M, order=1)
    return np.where(dead | (rough < 4), 0, rough).clip(0, 255)


def roughen_subject(source: Path, target: Path, strength: float, rng: np.random.Generator) -> None:
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("cover1", "cover2", "RGB", "joints_gt_IR.mat"))
    mat_from_rgb, mat_from_depth = (np.load(source / f"align_PTr_{name}.npy") for name in ("RGB", "depth"))
    table = io.loadmat(source / "joints_gt_RGB.mat")["joints_gt"]
    shift_m, dead = rng.normal(0, 0.012 * strength, 2), rng.random((192, 84)) < 0.01 * strength
    for path in sorted(target.glob("depthRaw/uncover/*.npy")):
        pose = int(path.stem) - 1
        on_mat = warp(mat_from_rgb, table[:2, :, pose].T - 1)
        table[:2, :, pose] = warp(np.linalg.inv(mat_from_rgb), rough_marks(on_mat, strength, rng)).T + 1
        depth = rough_depth(np.load(path).astype(float), warp(np.linalg.inv(mat_from_depth), on_mat), strength, rng)
        np.save(path, depth.round().astype(np.uint16))
        mat = target / "PMarray/uncover" / path.name
        np.save(mat, rough_mat(np.load(mat).astype(float), shift_m, dead, strength, rng).round().astype(np.uint8))
    io.savemat(target / "joints_gt_RGB.mat", {"joints_gt": table}, do_compression=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lab", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--strength", type=float, default=1.0)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for subject in sorted(args.lab.glob("[0-9]" * 5)):
        rng = np.random.default_rng([args.seed, int(subject.name)])
        roughen_subject(subject, args.out / subject.name, args.strength, rng)
    shutil.copy(args.lab / "physiqueData.npy", args.out)


if __name__ == "__main__":
    main()
