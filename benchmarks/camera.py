"""Measure how well the bed is found in a camera's own frames, and what that costs in the inferred joints.

    ./run exec python -B benchmarks/camera.py bed WORK [--people N]
    ./run exec python -B benchmarks/camera.py joints WORK [--people N]
    ./run exec python -B benchmarks/camera.py slp WORK --lab SLP/danaLab

WORK is a new folder. Each person's frames under one cover become a folder of depth frames with only their intrinsics.
"""
import argparse
import csv
import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import rq

from process import REPOSE, run

Floats = NDArray[np.float64]
STRAIGHT = "height_mm = 2101"
TILTED = "height_mm = [1500, 3000]\ntilt_deg = [{}, {}]\nturn_deg = 180\ncolumns = 512"
ANYWHERE = "height_mm = [1300, 3500]\ntilt_deg = [0, 45]\nturn_deg = 180\ncolumns = 512\nshift_mm = 250"


@dataclass
class Person:
    frames: Path
    intrinsics: Floats
    world_from_camera: Floats
    bed_centre: Floats
    joints: Floats | None = None

    def recording(self, folder: Path, cover: str, count: int) -> Path:
        folder.mkdir(parents=True)
        for file in sorted((self.frames / cover).iterdir())[:count]:
            (folder / file.name).symlink_to(file.resolve())
        np.savetxt(folder / "intrinsics.txt", self.intrinsics)
        return folder


def simulated(folder: Path, camera: str, people: int, poses: int) -> list[Person]:
    settings = folder.with_suffix(".toml")
    settings.write_text(f"[people]\nposes_each = {poses}\n[camera]\n{camera}\n")
    run(REPOSE, "simulate", "--out", folder, "--count", str(people * poses), "--seed", "31", "--settings", settings,
        "--no-colour")
    found = []
    for subject in sorted(folder.glob("danaLab/0*")):
        truth = np.load(folder / f"truth/p{int(subject.name):03}.npz")
        intrinsics, axes = rq(np.load(subject / "calibration.npz")["depth_projection"])
        signs = np.diag(np.sign(np.diag(intrinsics)))
        found.append(Person(subject / "depthRaw", (intrinsics @ signs).round(6), (signs @ axes).T, truth["bed_centre"],
                            truth["joints"]))
    return found


def of_slp(lab: Path) -> list[Person]:
    """The camera is taken to look straight down, and the middle of the mat to be the bed's."""
    intrinsics = np.array([[367.8, 0, 208.1], [0, 367.8, 259.7], [0, 0, 1]])
    found = []
    for subject in sorted(lab.glob("0*")):
        ray_from_cell = np.linalg.inv(np.load(subject / "align_PTr_depth.npy") @ intrinsics)
        middle, below = (ray / ray[2] for ray in np.array([[41.5, 95.5, 1], [41.5, 96.5, 1]]) @ ray_from_cell.T)
        along = (below - middle) / np.linalg.norm(below - middle)
        axes = np.array([np.cross(along, [0, 0, 1]), along, [0, 0, 1]])
        found.append(Person(subject / "depthRaw", intrinsics, axes, axes @ middle * 2.101))
    return found


def measure_beds(work: Path, people: list[Person]) -> None:
    for cover, count in (("uncover", 1), ("cover2", 1), ("cover2", 5)):
        errors, heads = [], 0
        for index, person in enumerate(people):
            info = json.loads(run(REPOSE, "info", person.recording(work / f"{cover}-{count}/{index}", cover, count),
                                  "--json").output)
            if "bed" not in info:
                continue
            turn = person.world_from_camera @ np.transpose(info["world_axes"])
            shift = turn @ info["bed"]["centre_m"] - person.bed_centre
            errors.append([100 * abs(shift[2]), np.degrees(np.arcsin(np.hypot(*turn[2, :2]))),
                           np.degrees(abs(np.arctan(turn[0, 1] / turn[1, 1]))), 100 * np.hypot(*shift[:2])])
            heads += turn[1, 1] > 0
        within = (np.array(errors) < [5, 2, 8, 15]).all(1).sum()
        print(f"{cover}, {count} frames, {len(people)} rooms: found {len(errors)}, within tolerance {within}, head {heads}")
        for name, row in zip(("median", "95%", "worst"), np.percentile(errors, [50, 95, 100], axis=0)):
            print("  {}: height {:.1f} cm, tilt {:.2f}°, heading {:.1f}°, middle {:.1f} cm".format(name, *row))


def inferred(dataset: Path, name: Path) -> tuple[dict[tuple[int, int], Floats], Any]:
    """Each subject's and pose's joints, and the manifest. Nothing is told of the people."""
    study, table = name.with_suffix(".repose"), name.with_suffix(".csv")
    cover = ["--cover", "cover2"] if (dataset / "danaLab").exists() else []
    subprocess.run([REPOSE, "infer", dataset, "--study", study, "--inputs", "depth", *cover], capture_output=True)
    if subprocess.run([REPOSE, "export", study, "--format", "measures", "--status", "all", "--out", table],
                      capture_output=True).returncode:
        return {}, None
    with table.open() as file:
        joints = {(int(row["subject"]), int(row["pose"])):
                  np.array([float(row[key]) for key in row if key.endswith(("_x_m", "_y_m", "_z_m"))]).reshape(24, 3)
                  for row in csv.DictReader(file)}
    return joints, json.loads(name.with_suffix(".csv.manifest.json").read_text())


def forget_physique(folder: Path) -> None:
    for file in folder.glob("danaLab/*/calibration.npz"):
        np.savez(file, **{**np.load(file), "physique": np.full(3, np.nan)})


def measure_joints(work: Path, count: int) -> None:
    poses = 5
    for index, (name, camera) in enumerate((("straight above", STRAIGHT), ("tilted 0 to 15°", TILTED.format(0, 15)),
                                            ("tilted 15 to 30°", TILTED.format(15, 30)),
                                            ("tilted 30 to 45°", TILTED.format(30, 45)))):
        folder = work / f"set{index}"
        people = simulated(folder, camera, count, poses)
        forget_physique(folder)
        calibrated, _ = inferred(folder, work / f"calibrated{index}")
        errors: dict[str, list[float]] = {"true bed": [], "found bed": []}
        for number, person in enumerate(people, 1):
            assert person.joints is not None
            own = work / f"own{index}/{number}"
            joints, manifest = inferred(person.recording(own, "cover2", poses), own)
            for pose, truth in enumerate(person.joints, 1):
                if (number, pose) in calibrated:
                    errors["true bed"].append(np.linalg.norm(calibrated[number, pose] - truth, axis=1).mean())
                if (1, pose) in joints:
                    placed = joints[1, pose] @ manifest["camera"]["world_axes"] @ person.world_from_camera.T
                    errors["found bed"].append(np.linalg.norm(placed - truth, axis=1).mean())
        for bed, each in errors.items():
            print(f"{name}, {bed}: {len(each)} of {count * poses} poses, mean {1000 * np.mean(each):.0f} mm, "
                  f"median {1000 * np.median(each):.0f} mm", flush=True)
        shutil.rmtree(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("bed", "joints", "slp"))
    parser.add_argument("work", type=Path)
    parser.add_argument("--people", type=int)
    parser.add_argument("--lab", type=Path)
    arguments = parser.parse_args()
    work = arguments.work
    work.mkdir(parents=True)
    if arguments.what == "joints":
        measure_joints(work, arguments.people or 12)
    elif arguments.what == "slp":
        measure_beds(work, of_slp(arguments.lab))
    else:
        measure_beds(work, simulated(work / "set", ANYWHERE, arguments.people or 60, 5))


if __name__ == "__main__":
    main()
