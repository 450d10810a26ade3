"""Stands in for a user's program in scripts/local-trial: a judge that gives its verdict first.

Usage: sample_judge.py LABELS.csv, with OPENAI_BASE_URL set. It judges the sample items, and writes
the right verdict for each under the id of its response, as `run --labels` takes them.
"""

import csv
import json
import os
import sys
import urllib.request
from pathlib import Path

SAMPLES = Path(__file__).parent.parent / "fixtures/trials"
INSTRUCTIONS = (
    "Pass the answer only if it quotes the passage word for word or names its section number.\n"
    "Give a verdict, then explain.\n"
    'Reply in JSON: {"verdict": "pass or fail", "reasoning": "one sentence"}'
)


def judge(passage: str, answer: str) -> str:
    """Makes one call, and returns the id of its response."""
    schema = json.loads((SAMPLES / "schema.json").read_text(encoding="utf-8"))
    body = {
        "model": "smol",
        "temperature": 0,
        "max_tokens": 300,
        "messages": [
            {"role": "system", "content": INSTRUCTIONS},
            {"role": "user", "content": f"Passage: {passage}\nAnswer: {answer}"},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "Citation", "strict": True, "schema": schema},
        },
    }
    request = urllib.request.Request(
        os.environ["OPENAI_BASE_URL"] + "/chat/completions",
        json.dumps(body).encode(),
        {"Content-Type": "application/json"},
    )
    with urllib.request.urlopen(request) as response:
        return str(json.load(response)["id"])


def main() -> None:
    lines = (SAMPLES / "items.jsonl").read_text(encoding="utf-8").splitlines()
    with open(sys.argv[1], "w", encoding="utf-8", newline="") as file:
        labels = csv.writer(file)
        labels.writerow(["id", "label"])
        for item in map(json.loads, lines):
            labels.writerow([judge(item["passage"], item["answer"]), item["label"]])


if __name__ == "__main__":
    main()
