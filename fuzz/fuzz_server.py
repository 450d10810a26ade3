"""Sessions with `server`: half-typed buffers, requests about them, and damaged messages."""

import json
import random
import subprocess
from pathlib import Path
from typing import Any

from common import BINARY, PATIENCE, ROOT, Crash, expect_no_crash, mutated_text, mutated_value

FOLDERS = ["demo", "languages", "prompts", "python", "typescript"]
SEEDS = sorted(path for name in FOLDERS for path in (ROOT / "fixtures" / name).rglob("*.*") if path.is_file())
# Stands for the URI of the scratch folder.
HERE = "HERE:"


def message(method: str, params: Any, **more: Any) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "method": method, "params": params, **more}


def episode(chance: random.Random) -> list[str]:
    """One file is opened, edited, asked about and closed."""
    seed = chance.choice(SEEDS)
    text, document = seed.read_text(), {"uri": HERE + seed.name, "version": 1}
    text = text.replace("\n", chance.choice(["\n", "\n", "\r\n"]))

    def about(method: str, params: dict[str, Any], **more: Any) -> dict[str, Any]:
        return message(f"textDocument/{method}", {"textDocument": document} | params, **more)

    def some_lines(count: int) -> dict[str, Any]:
        line, column = chance.randint(0, text.count("\n")), chance.randrange(40)
        start, end = ({"line": at, "character": column} for at in (line, line + count))
        return {"start": start, "end": end}

    messages = [about("didOpen", {"textDocument": document | {"text": text}})]
    for _ in range(8):
        whole = {"text": mutated_text(text, chance)}
        part = {"text": mutated_text("", chance), "range": some_lines(0)}
        messages += [
            about("didChange", {"contentChanges": chance.choice([[whole], [whole, part]])}),
            about("hover", {"position": some_lines(0)["start"]}, id=1),
            about("codeAction", {"range": some_lines(3), "context": {}}, id=2),
        ]
    messages.append(about("didClose", {}))
    bodies = [json.dumps(mutated_value(it, chance) if chance.random() < 0.1 else it) for it in messages]
    return [mutated_text(body, chance) if chance.random() < 0.03 else body for body in bodies]


def batch(chance: random.Random) -> list[list[str]]:
    return [episode(chance) for _ in range(4)]


def run(cases: list[list[str]], scratch: Path) -> None:
    start = json.dumps(message("initialize", {"rootUri": HERE}, id=0))
    end = json.dumps(message("shutdown", None, id=3))
    bodies = [start, *(body for case in cases for body in case), end]
    encoded = (body.replace(f'"{HERE}', f'"{scratch.as_uri()}/').encode() for body in bodies)
    stream = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(it), it) for it in encoded)
    command = [str(BINARY), "server"]
    done = subprocess.run(command, input=stream, capture_output=True, timeout=PATIENCE, check=False)
    expect_no_crash(done.returncode, done.stdout + done.stderr)
    if done.returncode != 0:
        raise Crash(f"the server did not live to be shut down: {done.stderr!r}")
