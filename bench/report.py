"""Time `judge-lint report` beside scipy.stats.bootstrap, on tables of 24,000 judgments.

    pip install numpy scipy
    python bench/report.py [--scale 10] [--no-scipy]

Both sides give the same 95% intervals from 2,000 resamples, which this checks. judge-lint's time
is the whole command. SciPy's is its bootstrap calls alone, on tallies that are already in memory.
"""

import argparse
import csv
import json
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from packages import binary
from scipy.stats import bootstrap

Array = NDArray[np.float64]
Intervals = dict[tuple[str, str, str], tuple[float, float]]


@dataclass
class Design:
    name: str
    items: int
    arms: list[str]
    columns: list[tuple[str, int]]  # each item's judgments, as display order and repeat


DESIGNS = [
    Design("pass/fail", 12_000, ["before", "after"], [("", 0)]),
    Design("repeats", 2_000, ["a", "b", "c"], [("", repeat) for repeat in range(4)]),
    Design("pairs", 3_000, ["standard", "structured", "evidence-lock", "pointwise-lock"], [("AB", 0), ("BA", 0)]),
    Design("scores", 12_000, ["before", "after"], [("", 0)]),
]


def make(design: Design, scale: int, table: Path) -> tuple[Array, dict[str, Array]]:
    """Write a table. Return its labels and each arm's verdicts, with BA mapped back."""
    random = np.random.default_rng(1)
    shape = (design.items * scale, len(design.columns))
    is_scored = design.name == "scores"
    labels: Array = random.random((shape[0], 1)) * 10 if is_scored else random.random((shape[0], 1)).round()
    verdicts = {
        arm: labels + random.normal(0, 1 + at / 10, shape)
        if is_scored
        else abs(labels - (random.random(shape) < 0.2 + at / 50))
        for at, arm in enumerate(design.arms)
    }

    def word(value: float, order: str) -> str:
        if is_scored:
            return str(value)
        return "BA"[int(value) ^ (order == "BA")] if order else ("fail", "pass")[int(value)]

    with table.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "arm", "order", "repeat", "verdict", "label"])
        for arm, said in verdicts.items():
            for item, column in np.ndindex(shape):
                order, repeat = design.columns[column]
                label = word(labels.item(item), order and "AB")
                verdict = word(said.item(item, column), order)
                writer.writerow([item, arm, order, repeat, verdict, label])
    return labels, verdicts


def statistic(name: str, labels: Array, said: Array) -> Callable[[NDArray[np.intp]], Any]:
    """One arm's figure, for a batch of resamples given as item indices."""
    per_item = {
        "pass_rate": said,
        "mean_score": said,
        "mean_error": abs(said - labels),
        "flip_rate": said.min(axis=1, keepdims=True) != said.max(axis=1, keepdims=True),
        "order_inconsistency": said[:, :1] != said[:, -1:],
    }.get(name, said == labels)
    values, passes, truth = per_item.mean(axis=1), said.mean(axis=1), labels[:, 0]
    if name != "kappa":
        return lambda items: values[items].mean(axis=-1)

    def kappa(items: NDArray[np.intp]) -> Any:
        agree, yes, true = (column[items].mean(axis=-1) for column in (values, passes, truth))
        chance = yes * true + (1 - yes) * (1 - true)
        return (agree - chance) / (1 - chance)

    return kappa


def scipy_intervals(wanted: Intervals, labels: Array, verdicts: dict[str, Array]) -> Intervals:
    """All contrasts share one set of resamples, which is the quickest way to ask SciPy."""
    sides = {(arm, metric) for *arms, metric in wanted for arm in arms}
    figures = {side: statistic(side[1], labels, verdicts[side[0]]) for side in sides}

    def differences(items: Any, axis: int = -1) -> Any:
        values = {side: figure(items.astype(np.intp)) for side, figure in figures.items()}
        return np.stack([values[arm, name] - values[base, name] for arm, base, name in wanted])

    items: Any = np.arange(len(labels))
    result = bootstrap((items,), differences, n_resamples=2_000, batch=100, method="percentile")
    lows, highs = (np.ravel(ends) for ends in result.confidence_interval)
    return {key: (lows[at], highs[at]) for at, key in enumerate(wanted)}


def timed_report(program: str, table: Path) -> tuple[float, float, Intervals]:
    """Wall seconds, CPU seconds and the intervals."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    output = subprocess.check_output([program, "report", str(table), "--format", "json"])
    wall, after = (time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN))
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    contrasts = json.loads(output)["contrasts"]
    return (wall, cpu, {(c["arm"], c["baseline"], c["metric"]): (c["low"], c["high"]) for c in contrasts})


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--scale", type=int, default=1, help="times as many items")
    cli.add_argument("--no-scipy", action="store_true")
    args, program = cli.parse_args(), binary()
    for design in DESIGNS:
        with tempfile.TemporaryDirectory() as folder:
            table = Path(folder, "table.csv")
            labels, verdicts = make(design, args.scale, table)
            runs = [timed_report(program, table) for _ in range(3)]
        wall, cpu, ours = min(runs, key=lambda run: run[0])
        if design.name == "scores":
            # Real numbers are never equal, so SciPy is spared agreement and kappa.
            ours = {key: ends for key, ends in ours.items() if key[2].startswith("mean")}
        line = f"{design.name:10} {len(ours):2} intervals  judge-lint {wall:.3f} s ({cpu:.3f} s CPU)"
        if not args.no_scipy:
            started = time.process_time()
            theirs = scipy_intervals(ours, labels, verdicts)
            spent = time.process_time() - started
            for key, (low, high) in theirs.items():
                assert np.allclose(ours[key], (low, high), rtol=0, atol=0.1 * (high - low)), key
            line += f"  scipy {spent:.2f} s CPU  {spent / cpu:.1f}x by CPU"
        print(line, flush=True)


if __name__ == "__main__":
    main()
