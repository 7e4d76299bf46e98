"""The test kit's scripts, and the recordings that they generate."""
from dataclasses import dataclass
from pathlib import Path

from process import Usage, run

HELD_OUT = [str(number) for number in range(71, 81)]
POSES_PER_SUBJECT = 45


@dataclass
class Kit:
    scripts: Path
    data: Path
    work: Path

    def kit(self, script: str, *arguments: str | Path) -> Usage:
        return run(self.data / "env/bin/python", "-B", self.scripts / script, *arguments)

    def recordings(self) -> Path:
        lab = self.work / "danaLab"
        if not (lab / "physiqueData.npy").exists():
            self.kit("make_slp.py", self.work, "--fits", self.data / "slp-3dfits/fits", "--subjects", *HELD_OUT)
        return lab

    def score(self, export: Path, subjects: list[str], *flags: str, truth: Path | None = None) -> str:
        return self.kit("score.py", truth or self.work / "truth", export, "--subjects", *subjects, *flags).output
