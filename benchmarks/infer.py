"""Measure inference on recordings that the test kit generates, with and without refinement.

    ./run exec python benchmarks/infer.py KIT_SCRIPTS KIT_DATA WORK [--weights PATH]

The arguments are those of fit.py, and WORK can be shared with it. Times are those of the whole process, and mean
something only on an idle machine.
"""
import argparse
import json
import tempfile
from pathlib import Path

from kit import HELD_OUT, Kit
from process import REPOSE, run

COVERS = ["uncover", "cover1", "cover2"]


def measure(kit: Kit, inputs: str, covers: list[str], flags: list[str]) -> None:
    with tempfile.TemporaryDirectory(dir=kit.work) as folder:
        study = Path(folder, "inferred.repose")
        only = ["--cover", *covers] if len(covers) == 1 else []
        usage = run(REPOSE, "infer", kit.recordings(), "--study", study, "--models", kit.data / "models",
                    "--subjects", *HELD_OUT, "--inputs", inputs, *only, *flags)
        samples = 0
        for cover in covers:
            export = Path(folder, cover)
            run(REPOSE, "export", study, "--format", "slp-3dfits", "--status", "all", "--cover", cover, "--out", export)
            score = kit.score(export, HELD_OUT)
            samples += json.loads(score)["poses"]
            print(f"  {cover}: {score}")
        print(f"  {1000 * usage.seconds / samples:.1f} ms a sample, {usage.peak_mb:.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("scripts", "data", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--weights", help="in place of the shipped network")
    parser.add_argument("--inputs", nargs="+", default=["depth", "depth+mat", "mat"])
    args = parser.parse_args()
    weights = ["--weights", args.weights] if args.weights else []
    for inputs in args.inputs:
        for name, flags in (("network alone", ["--no-refine"]), ("refined", [])):
            print(f"{inputs}, {name}")
            measure(Kit(args.scripts, args.data, args.work), inputs, COVERS if inputs == "depth" else COVERS[-1:],
                    weights + flags)


if __name__ == "__main__":
    main()
