"""Builds resources/bodies/*.npz from the MakeHuman data in the `anny` wheel. See docs/bodies.md."""

import argparse
from pathlib import Path

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import nnls

import skeleton
import surface
from makehuman import FEMALE, INFANT, MALE, Floats, Ints, MakeHuman, Population
from skeleton import FLIP, MIRROR

VERTEX_COUNT = 6000
PEOPLE = 800
PELVIS_PER_STATURE = np.array([0, -0.13, 0.015])  # SMPL's origin lies in the chest.


class Mannequin:
    """A light mesh that suits the shapes of some populations, with its skinning weights."""

    def __init__(self, source: MakeHuman, populations: list[Population]) -> None:
        self._source = source
        skin, landmarks = source.base[: source.skin_count], source.landmarks(source.base)
        self._mirror = surface.mirror_map(skin)
        self._smooth = surface.Smoother(skin, source.quads, landmarks)
        weights = skeleton.merge_weights(source.bone_weights(), skin, skeleton.place_joints(landmarks))
        self._weights = (weights + weights[self._mirror][:, MIRROR]) / 2
        random = np.random.default_rng(0)
        typical = np.mean([self._draw_whole(population, random)[0] for population in populations * 20], axis=0)
        self._kept, self.faces = surface.decimate(typical, source.quads, self._mirror, VERTEX_COUNT)
        self.mirror = np.searchsorted(self._kept, self._mirror[self._kept])

    def weights(self) -> Floats:
        """At most four for a vertex. Those tied with the fifth go too, which keeps the two sides alike."""
        weights = self._weights[self._kept]
        weights[weights <= np.maximum(np.sort(weights, axis=1)[:, [-5]], 0.005)] = 0
        weights /= weights.sum(axis=1, keepdims=True)
        return weights

    def draw(self, population: Population, random: np.random.Generator) -> tuple[Floats, Floats]:
        """One person's vertices and joints in the T-pose."""
        skin, joints = self._draw_whole(population, random)
        return skin[self._kept], joints

    def _draw_whole(self, population: Population, random: np.random.Generator) -> tuple[Floats, Floats]:
        points = self._source.draw_person(population, random)
        skin, joints = skeleton.to_t_pose(points[: len(self._weights)], self._source.landmarks(points), self._weights)
        skin = self._smooth(skin)
        return (skin + skin[self._mirror] * FLIP) / 2, joints


def shape_space(people: Floats, faces: Ints, count: int) -> tuple[Floats, Floats]:
    """The mean and the principal components, weighted by area and scaled to one standard deviation."""
    mean = people.mean(axis=0)
    areas = np.bincount(faces.ravel(), np.repeat(np.linalg.norm(surface.face_normals(mean, faces), axis=1), 3))
    weighted = ((people - mean) * np.sqrt(areas)[:, None]).reshape(len(people), -1)
    scores = np.linalg.eigh(weighted @ weighted.T)[1][:, ::-1][:, :count]
    scores *= np.where(np.abs(people[:, :, 2]).mean(axis=1) @ scores < 0, -1, 1)  # Positive is stouter.
    return mean, np.tensordot(people - mean, scores, axes=(0, 0)) / np.sqrt(len(people))


def joint_regressor(people: Floats, joints: Floats, mirror: Ints) -> Floats:
    """Each joint as a weighted mean of the skin around it."""
    regressor = np.zeros((joints.shape[1], people.shape[1]))
    for joint, row in enumerate(regressor):
        near = np.argsort(np.linalg.norm(people[0] - joints[0, joint], axis=1))[:500]
        offsets = (people[:100, near] - joints[:100, [joint]]).transpose(0, 2, 1).reshape(-1, len(near))
        system = np.vstack([offsets, 0.02 * np.eye(len(near)), np.full(len(near), 10.0)])
        row[near] = nnls(system, np.append(np.zeros(len(system) - 1), 10.0))[0]
    regressor += regressor[MIRROR][:, mirror]
    regressor /= regressor.sum(axis=1, keepdims=True)
    return regressor


def build_body(mannequin: Mannequin, population: Population, file: Path, like: Floats | None = None) -> Floats:
    """Writes one body and returns its components, turned within their span to resemble `like`."""
    random = np.random.default_rng(0)
    drawn = [mannequin.draw(population, random) for _ in range(PEOPLE)]
    people, joints = np.array([skin for skin, _ in drawn]), np.array([joints for _, joints in drawn])
    origins = joints[:, [0]] - PELVIS_PER_STATURE * np.ptp(people[:, :, 1], axis=1)[:, None, None]
    people, joints = people - origins, joints - origins
    mean, components = shape_space(people, mannequin.faces, population.components)
    if like is not None:
        components = components @ orthogonal_procrustes(*(c.reshape(-1, c.shape[2]) for c in (components, like)))[0]
    step_m = 2.0**-18  # Rounding to four micrometres lets the file compress.
    np.savez_compressed(
        file,
        v_template=mean.astype(np.float32),
        shapedirs=(np.round(components / step_m) * step_m).astype(np.float32),
        J_regressor=joint_regressor(people, joints, mannequin.mirror).astype(np.float32),
        weights=mannequin.weights().astype(np.float32),
        kintree_table=np.array([skeleton.PARENTS, range(len(skeleton.PARENTS))]).astype(np.uint32),
        f=mannequin.faces.astype(np.uint32),
    )
    return components


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, help="anny-*.whl")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "resources/bodies")
    arguments = parser.parse_args()
    source = MakeHuman(arguments.wheel)
    adult, infant = Mannequin(source, [FEMALE, MALE]), Mannequin(source, [INFANT])
    arguments.out.mkdir(parents=True, exist_ok=True)
    female = build_body(adult, FEMALE, arguments.out / "female.npz")
    # So that each beta means much the same for a man as for a woman.
    build_body(adult, MALE, arguments.out / "male.npz", like=female)
    build_body(infant, INFANT, arguments.out / "infant.npz")


if __name__ == "__main__":
    main()
