"""What the benchmarks share: the release binary, a stopwatch, and pinned public packages."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "judge-lint-bench")


def binary() -> str:
    """$JUDGE_LINT, or else a fresh release build."""
    if given := os.environ.get("JUDGE_LINT"):
        return given
    subprocess.run(["cargo", "build", "-q", "--release", "-p", "judge-lint"], cwd=ROOT, check=True)
    return str(ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release/judge-lint")


def results(command: list[str], cwd: Path | None = None) -> Any:
    done = subprocess.run([*command, "--format", "json"], cwd=cwd, capture_output=True, check=False)
    return json.loads(done.stdout)


def measure(commands: dict[str, list[str]]) -> dict[str, tuple[float, ...]]:
    """Each command's median wall seconds, CPU seconds and peak megabytes, over five turns."""

    def run(command: list[str]) -> tuple[float, float, float]:
        start, quiet = time.perf_counter(), subprocess.DEVNULL
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=quiet, stderr=quiet).pid, 0)
        wall = time.perf_counter() - start
        return wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024

    turns = [{name: run(line) for name, line in commands.items()} for _ in range(5)]
    return {name: tuple(statistics.median(turn[name][at] for turn in turns) for at in range(3)) for name in commands}


def unpacked(source: str) -> Path:
    """The files of pypi:NAME==V, npm:NAME@V or crate:NAME@V. None of its code is run."""
    home = CACHE / source.replace(":", "-").replace("/", "+")
    if not home.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            shutil.move(fetch(source, Path(scratch)), home)
    return home


def fetch(source: str, scratch: Path) -> Path:
    def run(*command: str) -> None:
        subprocess.run(command, cwd=scratch, check=True, capture_output=True)

    registry, name = source.split(":", 1)
    files = scratch / "files"
    if registry == "pypi":
        run(sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", name)
        shutil.unpack_archive(next(scratch.glob("*.whl")), files, "zip")
        return files
    if registry == "npm":
        run("npm", "pack", "--ignore-scripts", name)
        archive = next(scratch.glob("*.tgz"))
    else:
        run("cargo", "info", "--registry", "crates-io", name)
        cargo = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
        archive = next(cargo.glob(f"registry/cache/*/{name.replace('@', '-')}.crate"))
    with tarfile.open(archive) as opened:
        opened.extractall(files, filter="data")
    return next(files.iterdir())
