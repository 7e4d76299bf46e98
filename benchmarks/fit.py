"""Measure the fitter's accuracy, speed and scaling on recordings that the test kit generates.

    ./run exec python benchmarks/fit.py KIT_SCRIPTS KIT_DATA WORK

KIT_SCRIPTS holds make_slp.py, score.py and adam_baseline.py; KIT_DATA is what the kit's `prepare` filled. The
recordings are made in WORK once and kept. Run it on an idle machine.
"""
import argparse
import json
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from kit import HELD_OUT, POSES_PER_SUBJECT, Kit
from process import REPOSE, Usage, run

TIMED = HELD_OUT[:2]


class Benchmark(Kit):
    def roughened(self) -> Path:
        lab = self.work / "rough/danaLab"
        if not (lab / "physiqueData.npy").exists():
            shutil.rmtree(lab, ignore_errors=True)
            run(sys.executable, Path(__file__).with_name("roughen.py"), self.recordings(), lab)
        return lab

    def fit(self, lab: Path, subjects: list[str], built_in: bool = False, truth: Path | None = None) -> tuple[Usage, str]:
        """The whole `repose fit` process, and the score of its export."""
        with tempfile.TemporaryDirectory(dir=self.work) as folder:
            study, export = Path(folder, "fits.repose"), Path(folder, "export")
            models: list[str | Path] = [] if built_in else ["--models", self.data / "models"]
            usage = run(REPOSE, "fit", lab, "--study", study, *models, "--subjects", *subjects)
            run(REPOSE, "export", study, "--format", "slp-3dfits", "--status", "all", "--out", export)
            return usage, self.score(export, subjects, *["--other-body"] * built_in, truth=truth)

    def accuracy(self) -> None:
        for name, lab, built_in in (("kit's body", self.recordings(), False), ("built-in body", self.recordings(), True),
                                    ("kit's body, roughened", self.roughened(), False)):
            usage, score = self.fit(lab, HELD_OUT, built_in)
            print(f"{name}: {score}\n  {usage.seconds:.1f} s; {usage.output}")

    def simulated(self) -> None:
        """The simulator's rooms have what the kit's lack: hair, wedges, headboards, a raised bed, prone people."""
        folder = self.work / "simulated"
        run(REPOSE, "simulate", "--out", folder, "--count", "450", "--seed", "71", "--models", self.data / "models",
            "--no-colour")
        usage, score = self.fit(folder / "danaLab", [str(number) for number in range(1, 51)], truth=folder / "truth")
        print(f"simulated rooms: {score}\n  {usage.seconds:.1f} s; {usage.output}")

    def scaling(self) -> None:
        for subjects in (HELD_OUT[:1], HELD_OUT):
            usage, _ = self.fit(self.recordings(), subjects)
            print(f"{len(subjects)} subjects: {usage.seconds:.2f} s, {usage.peak_mb:.0f} MB")

    def speed(self) -> None:
        """Repose is timed before and after the baseline, so that a change in the machine's load would show."""
        lab, poses = self.recordings(), POSES_PER_SUBJECT * len(TIMED)
        ours = [self.fit(lab, TIMED) for _ in range(3)]
        with tempfile.TemporaryDirectory(dir=self.work) as folder:
            baseline = self.kit("adam_baseline.py", lab, folder, "--fits", self.data / "slp-3dfits/fits",
                                "--subjects", *TIMED)
            print(f"baseline: {baseline.output}; {self.score(Path(folder), TIMED)}")
        ours += [self.fit(lab, TIMED) for _ in range(3)]
        seconds = [round(usage.seconds, 2) for usage, _ in ours]
        # The baseline's own clock leaves out Python's start; Repose's time is that of the whole process.
        ratio = float(baseline.output.split()[-4]) * poses / statistics.median(seconds)
        print(f"repose: {json.dumps(seconds)} s for {poses} poses; {ours[0][1]}\n{ratio:.0f} times as fast")


def main() -> None:
    parts = {"accuracy": Benchmark.accuracy, "simulated": Benchmark.simulated, "scaling": Benchmark.scaling,
             "speed": Benchmark.speed}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("scripts", "data", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    args = parser.parse_args()
    for part in args.only:
        parts[part](Benchmark(args.scripts, args.data, args.work))


if __name__ == "__main__":
    main()
