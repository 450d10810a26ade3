"""Feed mutated input to one of the binary's readers, and keep what crashes or hangs it.

    python fuzz/run.py replies|recorder|server [--seconds N] [--seed N]

It runs $JUDGE_LINT, or else target/debug/judge-lint, in which arithmetic overflow panics too.
A failing batch is cut down, and saved under target/fuzz/. `--replay FILE` runs one again.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Protocol

import fuzz_recorder
import fuzz_replies
import fuzz_server
from common import ROOT, Crash


class Target(Protocol):
    def batch(self, chance: random.Random) -> list[Any]:
        """Some cases, each of which can be saved as JSON."""

    def run(self, cases: list[Any], scratch: Path) -> None:
        """Raises Crash unless the binary stands them."""


TARGETS: dict[str, Target] = {"replies": fuzz_replies, "recorder": fuzz_recorder, "server": fuzz_server}


def failure(target: Target, cases: list[Any]) -> str | None:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            target.run(cases, Path(scratch))
        except (Crash, subprocess.TimeoutExpired) as error:
            return str(error)
    return None


def cut_down(target: Target, cases: list[Any]) -> list[Any]:
    while len(cases) > 1:
        halves = [cases[: len(cases) // 2], cases[len(cases) // 2 :]]
        failing = next((half for half in halves if failure(target, half)), None)
        if failing is None:
            break
        cases = failing
    return cases


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 32))
    parser.add_argument("--replay", type=Path, metavar="FILE")
    args = parser.parse_args()
    target, chance = TARGETS[args.target], random.Random(args.seed)
    if args.replay:
        sys.exit(failure(target, json.loads(args.replay.read_text())))

    end, count = time.monotonic() + args.seconds, 0
    while time.monotonic() < end:
        cases = target.batch(chance)
        count += len(cases)
        if why := failure(target, cases):
            saved = ROOT / f"target/fuzz/{args.target}-{args.seed}.json"
            saved.parent.mkdir(parents=True, exist_ok=True)
            saved.write_text(json.dumps(cut_down(target, cases)))
            sys.exit(f"{why}\nSaved in {saved}, after {count} cases.")
    print(f"{args.target}: no crash in {count} cases from seed {args.seed}")


if __name__ == "__main__":
    main()
