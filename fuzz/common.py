"""What the targets share: the binary, the signs of a crash, and mutations."""

import os
import random
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("JUDGE_LINT", ROOT / "target/debug/judge-lint")).resolve()
# Seconds after which a batch counts as a hang.
PATIENCE = 120

# The second is what the binary says of a panic that it has caught.
PANIC_SIGNS = [b"panicked at", b"judge-lint has a bug"]
PIECES = [
    *"{}[]()<>\"'`\\:：,;.=#*_-/|%$@\n\r\t\0 ",
    # Letters that take several bytes, or another number of them in the other case.
    *"é评😀İẞ\u212a\u0301\u200b\u2028\ufeff\u00a0—",
    *["```", '"""', "**", "[[", "]]", "</", "/*", "{{", "${", "\r\n", "\\u", "\\ud83d"],
    *["0", "-1", "4/5", "1e999", "9" * 30, "score", "reason", "verdict", "<think>"],
]
VALUES: list[Any] = [None, True, 0, -1, 0.5, 2**31, 2**63, -(2**63), 1e308, "", "#", [], {}, [[]]]


class Crash(Exception):
    pass


def expect_no_crash(code: int, output: bytes) -> None:
    for sign in PANIC_SIGNS:
        if sign in output:
            raise Crash(output[output.index(sign) :][:400].decode(errors="replace"))
    if code not in (0, 1, 2):
        raise Crash(f"exit code {code}: {output[-400:]!r}")


def mutated_text(text: str, chance: random.Random) -> str:
    for _ in range(chance.choice([1, 1, 2, 4, 8])):
        start, other = chance.randint(0, len(text)), chance.randint(0, len(text))
        end = start + chance.choice([0, 0, 0, 1, 1, 5, 40, len(text)])
        piece = chance.choice(["", text[other : other + 30], *chance.sample(PIECES, 3)])
        times = 300 if chance.random() < 0.01 else 1
        text = text[:start] + piece * times + text[end:]
    return text


def mutated_value(value: Any, chance: random.Random) -> Any:
    """A JSON value with one of its parts dropped, replaced or changed."""
    if isinstance(value, dict) and value and chance.random() < 0.93:
        key = chance.choice(list(value))
        if chance.random() < 0.1:
            return {own: part for own, part in value.items() if own != key}
        return value | {key: mutated_value(value[key], chance)}
    if isinstance(value, list) and value and chance.random() < 0.9:
        at = chance.randrange(len(value))
        return [*value[:at], mutated_value(value[at], chance), *value[at + 1 :]]
    if isinstance(value, str) and chance.random() < 0.7:
        return mutated_text(value, chance)
    return chance.choice(VALUES)
