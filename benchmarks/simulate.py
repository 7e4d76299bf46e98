"""Measure the simulator's speed, its physics, and how like PmatData's real frames its pressure images are.

    KIT_DATA/env/bin/python -B benchmarks/simulate.py KIT_DATA/pmatdata WORK

It needs NumPy, SciPy, Matplotlib and PyTorch, which the kit's Python has. Run it on an idle machine.
"""
import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from process import REPOSE, Usage, run
from simulation import soundness

HERE = Path(__file__).resolve().parent
GRAVITY = 9.81


def people(folder: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    for file in sorted(folder.glob("*/p*.npz")):
        yield f"p{int(file.stem[1:]):03}", np.load(file)


@dataclass
class Benchmark:
    pmatdata: Path
    work: Path

    @contextmanager
    def simulated(self, count: int, *flags: str | Path) -> Iterator[tuple[Path, Usage]]:
        with tempfile.TemporaryDirectory(dir=self.work) as folder:
            yield Path(folder), run(REPOSE, "simulate", "--out", folder, "--count", str(count), *flags)

    def speed(self) -> None:
        for name, count, flags in (("training", 180, ["--format", "training"]), ("training", 1800, ["--format", "training"]),
                                   ("SLP, no colour", 450, ["--no-colour"]), ("SLP", 450, [])):
            with self.simulated(count, "--seed", "11", *flags) as (folder, usage):
                megabytes = sum(file.stat().st_size for file in folder.rglob("*")) / 1e6
                print(f"{name}, {count} poses: {count / usage.seconds:.1f} a second, {usage.peak_mb:.0f} MB of memory, "
                      f"{megabytes / count:.2f} MB a pose\n  {usage.output}")

    def physics(self) -> None:
        count, found, planted, errors = 450, Counter[str](), Counter[str](), []
        with self.simulated(count, "--seed", "12", "--format", "training", "--meshes") as (folder, _):
            for name, person in people(folder):
                bones = np.load(HERE.parent / f"resources/bodies/{person['gender']}.npz")["weights"].argmax(1)
                cell_m2 = 1 / abs(np.linalg.det(person["mat_projection"]))
                for number, joints, kpa, raised in zip(*(person[key] for key in
                                                         ("numbers", "joints", "pressure_kpa", "head_raise_deg"))):
                    found.update(soundness.faults(folder / f"meshes/{name}/s{number:02}", bones, joints))
                    if number == 1:
                        planted.update(soundness.faults(folder / f"meshes/{name}/s01", bones, joints, planted=True))
                    body = soundness.Mesh.read(folder / f"meshes/{name}/s{number:02}_body.ply").vertices
                    cells = np.c_[body[:, :2], np.ones(len(body))] @ person["mat_projection"][:2].T
                    on_mat = (cells > 0).all() and (cells < kpa.shape[::-1]).all() and not kpa[[0, -1]].any()
                    if on_mat and not kpa[:, [0, -1]].any() and not raised:
                        errors.append(abs(kpa.sum(dtype=float) * 1000 * cell_m2 / GRAVITY / person["mass_kg"] - 1))
        print(f"pressure × area against weight, {len(errors)} poses wholly on a flat mat: at worst {max(errors):.3%} off")
        print(f"of {count} poses as written: {dict(found)}\nof {count // 9} with each fault planted: {dict(planted)}")

    def realism(self) -> None:
        # Imported late, since a child's peak memory starts at this process's, and PyTorch would hide Repose's.
        from simulation import realism

        flags: list[str | Path] = ["--seed", "13", "--format", "training", "--settings", HERE / "simulation/pmatdata.toml"]
        with self.simulated(3000, *flags) as (folder, _):
            mats, postures, raised, wedged = (np.concatenate([person[key] for _, person in people(folder)])
                                              for key in ("mat", "posture", "head_raise_deg", "wedge_deg"))
        simulated = realism.Frames.simulated(mats[:, 0].astype(np.float32), postures.astype(int), raised + wedged > 0)
        seen = realism.Frames.real(self.pmatdata, range(1, 6), stride=20)
        realism.compare(simulated, seen, self.work / "realism.png")
        print(f"side by side: {self.work / 'realism.png'}")
        unseen = realism.Frames.real(self.pmatdata, range(6, 10))
        for seed in range(3):
            network = realism.train_classifier(simulated, seed)
            print(f"classifier {seed}, people 1-5: {realism.score(network, seen)}")
            print(f"classifier {seed}, people 6-9: {realism.score(network, unseen)}")


def main() -> None:
    parts = {"speed": Benchmark.speed, "physics": Benchmark.physics, "realism": Benchmark.realism}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("pmatdata", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    for part in args.only:
        parts[part](Benchmark(args.pmatdata, args.work))


if __name__ == "__main__":
    main()
