"""Turns MakeHuman's detailed skin into a mannequin's: smooth, symmetric and light."""

import heapq

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu
from scipy.spatial import KDTree

from makehuman import Floats, Ints
from skeleton import FLIP


def mirror_map(skin: Floats) -> Ints:
    return np.asarray(KDTree(skin).query(skin * FLIP)[1], dtype=np.int64)


class Smoother:
    """Spans the eyes, the mouth and the nipples with a membrane, and softens the rest without shrinking it."""

    def __init__(self, skin: Floats, quads: Ints, landmarks: dict[str, Floats]) -> None:
        edges = (quads.ravel(), np.roll(quads, 1, axis=1).ravel())
        adjacency = sparse.csr_array((np.ones(quads.size), edges))
        self._laplacian = sparse.csr_array(adjacency / adjacency.sum(axis=1)[:, None] - sparse.eye_array(len(skin)))

        left = np.column_stack([np.abs(skin[:, 0]), skin[:, 1:]])
        chest = left[(left[:, 0] > 0.05) & (left[:, 0] < 0.12) & (np.abs(left[:, 1] - landmarks["spine-1"][1]) < 0.1)]
        lips = landmarks["l-eye"] * [0, 1, 1] + [0, -0.067, 0.022]
        patches = [
            (landmarks["l-eye"], [0.021, 0.016, 0.03]),
            (lips, [0.029, 0.0135, 0.035]),
            (chest[chest[:, 2].argmax()], [0.016, 0.016, 0.016]),
        ]
        inside = np.any([np.linalg.norm((left - centre) / radii, axis=1) < 1 for centre, radii in patches], axis=0)
        # Whatever the patches cut off from the outer skin, such as the inside of the mouth, goes with them.
        outside = np.flatnonzero(~inside)
        _, labels = connected_components(adjacency[outside][:, outside])
        self._kept = outside[labels == np.bincount(labels).argmax()]
        self._spanned = np.setdiff1d(np.arange(len(skin)), self._kept)
        self._membrane = splu(self._laplacian[self._spanned][:, self._spanned].tocsc())
        self._rim = self._laplacian[self._spanned][:, self._kept]

    def __call__(self, skin: Floats) -> Floats:
        skin = skin.copy()
        skin[self._spanned] = self._membrane.solve(-(self._rim @ skin[self._kept]))
        for step in (0.5, -0.52) * 12:  # Taubin's filter.
            skin += step * (self._laplacian @ skin)
        return skin


def decimate(skin: Floats, quads: Ints, mirror: Ints, vertex_count: int) -> tuple[Ints, Ints]:
    """The vertices to keep, and triangles over them. It works on the left half, which it then mirrors."""
    half = quads[skin[quads, 0].mean(axis=1) > 0]
    a, b, c, d = skin[half].transpose(1, 0, 2)
    other_diagonal = np.linalg.norm(a - c, axis=1) > np.linalg.norm(b - d, axis=1)
    half = np.where(other_diagonal[:, None], np.roll(half, 1, axis=1), half)
    mesh = _HalfMesh(skin, np.vstack([half[:, [0, 1, 2]], half[:, [0, 2, 3]]]), mirror == np.arange(len(skin)))
    faces = mesh.collapse_to(vertex_count - 2)  # A closed mesh has 2V - 4 faces.
    faces = np.vstack([faces, mirror[faces][:, ::-1]])
    kept, renumbered = np.unique(faces, return_inverse=True)
    return kept, renumbered.reshape(-1, 3)


class _HalfMesh:
    """Merges vertices into their neighbours, least quadric error first, with a bias toward even triangles."""

    def __init__(self, points: Floats, faces: Ints, on_seam: NDArray[np.bool_]) -> None:
        self._points, self._faces, self._on_seam = points, faces, on_seam
        self._around: dict[int, set[int]] = {}
        self._quadrics = np.zeros((len(points), 4, 4))
        for index, (face, normal) in enumerate(zip(faces.tolist(), face_normals(points, faces))):
            area = np.linalg.norm(normal)
            plane = np.append(normal, -normal @ points[face[0]]) / area
            self._quadrics[face] += area * np.outer(plane, plane)
            for vertex in face:
                self._around.setdefault(vertex, set()).add(index)

    def collapse_to(self, face_count: int) -> Ints:
        queue = [(self._cost(v, to), v, to) for v in self._around for to in self._neighbours(v)]
        heapq.heapify(queue)
        alive = set(range(len(self._faces)))
        while len(alive) > face_count:
            cost, vertex, to = heapq.heappop(queue)
            shared = self._around[vertex] & self._around[to]
            if not shared or cost != self._cost(vertex, to) or not self._may_merge(vertex, to, shared):
                continue
            alive -= shared
            for corner in set(self._faces[list(shared)].ravel().tolist()):
                self._around[corner] -= shared
            for face in self._around[vertex]:
                self._faces[face][self._faces[face] == vertex] = to
            self._around[to] |= self._around[vertex]
            self._around[vertex] = set()
            self._quadrics[to] += self._quadrics[vertex]
            for other in self._neighbours(to):
                heapq.heappush(queue, (self._cost(other, to), other, to))
                heapq.heappush(queue, (self._cost(to, other), to, other))
        return self._faces[sorted(alive)]

    def _neighbours(self, vertex: int) -> set[int]:
        return set(self._faces[list(self._around[vertex])].ravel().tolist()) - {vertex}

    def _cost(self, vertex: int, to: int) -> float:
        target = np.append(self._points[to], 1)
        length = np.linalg.norm(self._points[vertex] - self._points[to])
        return float(target @ (self._quadrics[vertex] + self._quadrics[to]) @ target + 0.1 * length**4)

    def _may_merge(self, vertex: int, to: int, shared: set[int]) -> bool:
        if self._on_seam[vertex] and len(shared) != 1:
            return False
        if len(self._neighbours(vertex) & self._neighbours(to)) != len(shared):
            return False
        # A new edge between two vertices of the seam would meet its own mirror image.
        gained = self._neighbours(vertex) - self._neighbours(to) - {to}
        if self._on_seam[to] and not self._on_seam[vertex] and self._on_seam[list(gained)].any():
            return False
        before = self._faces[list(self._around[vertex] - shared)]
        after = np.where(before == vertex, to, before)
        old, new = face_normals(self._points, before), face_normals(self._points, after)
        turned = (old * new).sum(axis=1) <= 0.3 * np.linalg.norm(old, axis=1) * np.linalg.norm(new, axis=1)
        return not turned.any() and self._plumpness(after) >= min(0.1, self._plumpness(before))

    def _plumpness(self, faces: Ints) -> float:
        corners = self._points[faces]
        squared_sides = ((corners - np.roll(corners, 1, axis=1)) ** 2).sum(axis=(1, 2))
        return float(np.min(np.linalg.norm(face_normals(self._points, faces), axis=1) / squared_sides, initial=1.0))


def face_normals(points: Floats, faces: Ints) -> Floats:
    """Each as long as twice its face's area."""
    a, b, c = points[faces].transpose(1, 0, 2)
    return np.asarray(np.cross(b - a, c - a), dtype=float)
