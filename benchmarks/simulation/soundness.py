"""Checks of a simulated set's meshes that share no code with the simulator's own."""
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

Array = NDArray[np.float64]

TRUNK = (0, 3, 6, 9)
FOREARMS_AND_SHINS = ((18, 20, 22), (19, 21, 23), (4, 7, 10), (5, 8, 11))
UPPER_ARMS_AND_THIGHS = (16, 17, 1, 2)
RESTING_M = 0.02  # a limb this near to the bed or to another part of the body lies on it
FLESH_M = 0.03  # flesh gives way this far
CLOTH_M = 0.002


@dataclass
class Mesh:
    vertices: Array
    faces: NDArray[np.int64]

    @staticmethod
    def read(file: Path) -> "Mesh":
        header, data = file.read_bytes().split(b"end_header\n", 1)
        count = int(header.split(b"element vertex ")[1].split()[0])
        faces = np.frombuffer(data[24 * count:], [("corners", "u1"), ("vertices", "<i4", 3)])["vertices"]
        return Mesh(np.frombuffer(data, "<f4", 6 * count).reshape(-1, 6)[:, :3].astype(float), faces.astype(int))

    def heights_over(self, points: Array) -> Array:
        """For each point, how far above it the topmost face passes, or NaN where none does."""
        corners = self.vertices[self.faces]
        near = cKDTree(corners.mean(1)[:, :2]).query(points[:, :2], 48)[1]
        a, b, c = np.moveaxis(corners[near] - points[:, None, None], 2, 0)
        areas = np.stack([p[..., 0] * q[..., 1] - p[..., 1] * q[..., 0] for p, q in ((b, c), (c, a), (a, b))])
        over = (areas > 0).all(0) | (areas < 0).all(0)
        heights = -(areas * np.stack([a[..., 2], b[..., 2], c[..., 2]])).sum(0) / np.where(over, areas.sum(0), np.nan)
        return np.array(np.fmax.reduce(heights, axis=1))


def passes_through(cover: Mesh, body: Mesh) -> bool:
    """Whether any skin lies above the topmost layer of the cloth."""
    return bool((cover.heights_over(body.vertices[::3]) < -CLOTH_M).any())


def hovers(body: Mesh, mattress: Mesh, bones: NDArray[np.int64], joints: Array) -> bool:
    """Whether a forearm with its hand, or a shin with its foot, is clear of everything but near its own joint."""
    for limb, parent in zip(FOREARMS_AND_SHINS, UPPER_ARMS_AND_THIGHS):
        own = np.isin(bones, limb)
        points = body.vertices[own & (np.linalg.norm(body.vertices - joints[limb[0]], axis=1) > 0.07)]
        others = body.vertices[~own & (bones != parent)]
        # The body sinks into the mattress's mesh by what its flesh gives way.
        on_bed = (mattress.heights_over(points) > -RESTING_M).any()
        if not on_bed and cKDTree(others).query(points)[0].min() > RESTING_M:
            return True
    return False


def inside_trunk(body: Mesh, bones: NDArray[np.int64]) -> bool:
    trunk = Mesh(body.vertices, body.faces[np.isin(bones[body.faces], TRUNK).any(1)])
    points = body.vertices[np.isin(bones, FOREARMS_AND_SHINS)][::2]
    corners = trunk.vertices[trunk.faces]
    distances = cKDTree(corners.mean(1)).query(points)[0]
    points = points[(distances > FLESH_M) & (distances < 0.15)]
    # The winding number: the share of the sphere around a point that the trunk's skin covers.
    a, b, c = np.moveaxis(corners[None] - points[::8, None, None], 2, 0)
    a, b, c = (v / np.linalg.norm(v, axis=2, keepdims=True) for v in (a, b, c))
    angles = 2 * np.arctan2((a * np.cross(b, c)).sum(2), 1 + (a * b + b * c + c * a).sum(2))
    return bool((angles.sum(1) > 0.6 * 4 * np.pi).any())


def faults(stem: Path, bones: NDArray[np.int64], joints: Array, planted: bool = False) -> dict[str, bool]:
    """`planted` lifts the body and puts a forearm in the chest, to show that the checks can fail."""
    body, mattress, sheet, blanket = (Mesh.read(stem.with_name(f"{stem.name}_{part}.ply"))
                                      for part in ("body", "mattress", "sheet", "blanket"))
    if planted:
        forearm = np.isin(bones, FOREARMS_AND_SHINS[0])
        body.vertices[forearm] += joints[6] - body.vertices[forearm].mean(0)
        body.vertices[:, 2] -= 0.15
        joints = joints - (0, 0, 0.15)
    return {"cover through the body": passes_through(sheet, body) or passes_through(blanket, body),
            "limb hovering": hovers(body, mattress, bones, joints), "limb inside the trunk": inside_trunk(body, bones)}
