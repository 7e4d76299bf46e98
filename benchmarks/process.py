"""Runs a program, and measures it."""
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

REPOSE = Path(__file__).resolve().parents[1] / "build/bin/repose"


@dataclass
class Usage:
    seconds: float
    peak_mb: float
    output: str


def run(*command: str | Path) -> Usage:
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, resources = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {' '.join(map(str, command))}\n{output}")
    return Usage(time.perf_counter() - began, resources.ru_maxrss / 1024, output.strip())
