"""Precision and recall of `judge-lint check` on the model-labelled packages in bench/corpus.

    python bench/accuracy.py

An order finding counts for the labelled place that holds its line. One anywhere else is a false
alarm, unless the place is labelled unsure. Prose prompts are counted apart, and only there does a
warning count as found.
"""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from packages import binary, results, unpacked

ORDER_RULES = {"verdict-first", "sorted-schema"}
DECORATOR_LINES = 2


def rows(name: str) -> list[Any]:
    lines = (Path(__file__).parent / "corpus" / name).read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def labels_at(finding: Any, labels: list[Any]) -> list[Any]:
    line = finding["line"]
    near = [
        label
        for label in labels
        if Path(label["path"]) == Path(finding["path"]) and label["start"] - DECORATOR_LINES <= line <= label["end"]
    ]
    return [label for label in near if label["start"] <= line] or near


def score(source: str, findings: list[Any], labels: list[Any]) -> Counter[str]:
    counts: Counter[str] = Counter()
    placed = [(finding, labels_at(finding, labels)) for finding in findings]
    for finding, here in placed:
        if not any(label["label"].endswith(("verdict-first", "unsure")) for label in here):
            counts["false alarms"] += 1
            print(f"false alarm  {source} {finding['path']}:{finding['line']}")
    for fault in (label for label in labels if label["label"].endswith("verdict-first")):
        kind = "prose" if fault["form"] == "prompt-text" else "structured"
        severities = {finding["severity"] for finding, here in placed if fault in here}
        is_found = bool(severities) if kind == "prose" else "error" in severities
        counts.update({kind: 1, f"{kind} found": is_found, "flagged": bool(severities)})
        if not is_found:
            print(f"missed       {source} {fault['path']}:{fault['start']}")
    return counts


def main() -> None:
    exe, labels = binary(), rows("labels.jsonl")
    total: Counter[str] = Counter()
    for entry in rows("sources.jsonl"):
        source = entry["source"]
        findings = results([exe, "check", entry["scope"]], cwd=unpacked(source))["findings"]
        findings = [finding for finding in findings if finding["rule"] in ORDER_RULES]
        total += score(source, findings, [row for row in labels if row["source"] == source])
    reported = total["flagged"] + total["false alarms"]
    print(f"precision: {total['flagged']} of {reported}")
    for kind in ("structured", "prose"):
        print(f"recall, {kind}: {total[f'{kind} found']} of {total[kind]}")


if __name__ == "__main__":
    main()
