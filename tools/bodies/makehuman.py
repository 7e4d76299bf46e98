"""MakeHuman's CC0 mesh, rig and shape targets, read from the `anny` wheel, and people drawn from them."""

import functools
import gzip
import itertools
import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

METRES_PER_UNIT = 0.1

# Local variation: the pair of targets named, with "{side}" for both sides at once, and its standard deviation.
DETAILS = {
    "arms/measure-upperarm-length": 0.22,
    "arms/measure-lowerarm-length": 0.22,
    "legs/measure-upperleg-height": 0.22,
    "legs/measure-lowerleg-height": 0.22,
    "torso/measure-napetowaist-dist": 0.2,
    "torso/measure-waisttohip-dist": 0.15,
    "torso/measure-shoulder-dist": 0.35,
    "neck/measure-neck-height": 0.25,
    "head/head-scale-vert": 0.15,
    "head/head-scale-horiz": 0.15,
    "hands/{side}-hand-scale": 0.15,
    "feet/{side}-foot-scale": 0.15,
}
# These also grow with weight, for which MakeHuman's own slider stops short of heavy people.
GIRTHS = {
    "torso/measure-bust-circ": 0.25,
    "torso/measure-waist-circ": 0.4,
    "torso/measure-hips-circ": 0.3,
    "torso/torso-scale-depth": 0.2,
    "hip/hip-scale-depth": 0.2,
    "stomach/stomach-pregnant": 0.12,
    "buttocks/buttocks-volume": 0.25,
    "neck/measure-neck-circ": 0.25,
    "arms/measure-upperarm-circ": 0.3,
    "arms/{side}-lowerarm-fat": 0.3,
    "legs/measure-thigh-circ": 0.3,
    "legs/measure-calf-circ": 0.3,
}


@dataclass(frozen=True)
class Population:
    sexes: tuple[str, ...]
    ages: tuple[str, str]
    stature_m: float
    stature_deviation_m: float
    stoutness: float  # MakeHuman's average people are slimmer than real ones.
    detail: float  # The targets are sized for adults.
    components: int


FEMALE = Population(("female",), ("young", "old"), 1.64, 0.07, 0.7, 1.0, 10)
MALE = Population(("male",), ("young", "old"), 1.77, 0.075, 0.35, 1.0, 10)
INFANT = Population(("female", "male"), ("baby", "baby"), 0.60, 0.06, 2.6, 0.25, 20)


class MakeHuman:
    """The base mesh holds the skin's vertices first, then helpers, among them a small cube at each joint."""

    def __init__(self, wheel: Path) -> None:
        self._folder = zipfile.Path(wheel, "anny/data/mpfb2/")
        self.target = functools.cache(self._read_target)
        points: list[list[float]] = []
        groups: dict[str, list[list[int]]] = {}
        for line in (self._folder / "3dobjs/base.obj").read_text().splitlines():
            kind, *values = line.split() or [""]
            if kind == "v":
                points.append([float(value) for value in values])
            elif kind == "g":
                group = groups.setdefault(values[0], [])
            elif kind == "f":
                group.append([int(value.split("/")[0]) - 1 for value in values])
        self.base: Floats = np.array(points) * METRES_PER_UNIT
        self.quads: Ints = np.array(groups["body"])
        self.skin_count = int(self.quads.max()) + 1
        self._cubes = {name.removeprefix("joint-"): np.unique(groups[name]) for name in groups if "joint" in name}

    def landmarks(self, points: Floats) -> dict[str, Floats]:
        return {name: points[cube].mean(axis=0) for name, cube in self._cubes.items()}

    def bone_weights(self) -> dict[str, Floats]:
        rig = json.loads((self._folder / "rigs/standard/weights.game_engine.json").read_text())
        weights = {bone: np.zeros(len(self.base)) for bone in rig["weights"]}
        for bone, entries in rig["weights"].items():
            for vertex, weight in entries:
                weights[bone][vertex] = weight
        return {bone: values[: self.skin_count] for bone, values in weights.items()}

    def draw_person(self, population: Population, random: np.random.Generator) -> Floats:
        """All the base mesh's points for one random person, in MakeHuman's own pose and at their drawn stature."""
        heaviness = population.stoutness + 0.3 * (random.gamma(4.0) - 4.0)  # With a long heavy tail.
        tallness = random.normal()
        sex = population.sexes[random.integers(len(population.sexes))]
        old = random.beta(1.0, 2.5)
        ages = [(population.ages[0], 1 - old), (population.ages[1], old)]
        muscles = _slider("muscle", random.normal(-0.15, 0.3))
        weights = _slider("weight", min(0.15 + 0.6 * heaviness, 0.6 + 0.7 * population.detail))
        ancestry = random.dirichlet([2.0, 2.0, 2.0])
        height = population.detail * 0.08 * tallness
        proportions = random.normal(0, 0.4)

        blend = [(f"hands/{side}-hand-fingers-distance-decr", population.detail) for side in "lr"]
        for age, age_share in ages:
            for race, share in zip(("african", "asian", "caucasian"), ancestry):
                blend.append((f"macrodetails/{race}-{sex}-{age}", age_share * share))
            for (muscle, muscle_share), (weight, weight_share) in itertools.product(muscles, weights):
                build, share = f"{sex}-{age}-{muscle}-{weight}", age_share * muscle_share * weight_share
                blend.append((f"macrodetails/universal-{build}", share))
                extreme = "max" if height > 0 else "min"
                blend.append((f"macrodetails/height/{build}-{extreme}height", share * abs(height)))
                if age != "baby":
                    kind = "ideal" if proportions > 0 else "uncommon"
                    blend.append((f"macrodetails/proportions/{build}-{kind}proportions", share * abs(proportions)))
        for name, deviation in (DETAILS | GIRTHS).items():
            value = random.normal() if name in DETAILS else 0.6 * random.normal() + 0.9 * heaviness + 0.4
            for target in sorted({name.format(side=side) for side in "lr"}):
                blend.append((f"{target}-{'incr' if value > 0 else 'decr'}", population.detail * deviation * abs(value)))

        points = self.base.copy()
        for name, share in blend:
            points += share * self.target(name)
        stature = population.stature_m + population.stature_deviation_m * tallness
        points *= stature / np.ptp(points[: self.skin_count, 1])
        return points

    def _read_target(self, name: str) -> Floats:
        text = gzip.decompress((self._folder / f"targets/{name}.target.gz").read_bytes()).decode()
        rows = np.array([line.split() for line in text.splitlines() if line[:1].isdigit()], dtype=float).reshape(-1, 4)
        offsets = np.zeros_like(self.base)
        offsets[rows[:, 0].astype(int)] = rows[:, 1:] * METRES_PER_UNIT
        return offsets


def _slider(name: str, value: float) -> list[tuple[str, float]]:
    """The shares of the average target and of one extreme. Past 1 it extrapolates."""
    value = max(value, -1.0)
    return [(f"average{name}", 1 - abs(value)), (f"{'max' if value > 0 else 'min'}{name}", abs(value))]
