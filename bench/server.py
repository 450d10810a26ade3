"""Time `server` from an edit to its diagnostics, and watch its memory over 1,000 edits.

    python bench/server.py [FOLDER]

The default project is 4,000 Python files of LLM packages. Each edit renames a judge in an unsaved
file and swaps its fields, so each must add or remove a diagnostic. Exits 1 if the median is over
50 ms, or if memory grows by more than a twentieth after the first 100 edits.
"""

import argparse
import itertools
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from packages import binary, unpacked

PACKAGES = [
    "deepeval==4.3.7",
    "llama-index-core==0.14.25",
    "crewai==1.15.30",
    "litellm==1.115.1",
]
FILES = 4000
JUDGE = """from pydantic import BaseModel

class Tone{number}(BaseModel):
    {first}
    {second}

client.chat.completions.parse(model="m", response_format=Tone{number})
"""


class Server:
    def __init__(self, root: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([binary(), "server"], stdin=pipe, stdout=pipe)
        self.send("initialize", {"rootUri": root.as_uri()}, id=1)

    def send(self, method: str, params: Any, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def diagnostics(self, version: int) -> Any:
        output = self.process.stdout
        assert output
        while True:
            length = int(output.readline().split()[1])
            params = json.loads(output.read(length + 2)).get("params", {})
            if params.get("version") == version:
                return params["diagnostics"]

    def megabytes(self) -> float:
        ps = ["ps", "-o", "rss=", "-p", str(self.process.pid)]
        return int(subprocess.check_output(ps)) / 1024


def fill(project: Path) -> None:
    homes = (unpacked(f"pypi:{name}") for name in PACKAGES)
    files = ((home, path) for home in homes for path in sorted(home.rglob("*.py")))
    for home, path in itertools.islice(files, FILES):
        copy = project / path.relative_to(home)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)


def measure(project: Path, edits: int) -> bool:
    server, uri = Server(project), (project / "typed_judge.py").as_uri()
    times, memory = [], []
    for number in range(edits + 1):
        is_cold = number % 2 == 0
        first, second = sorted(["reason: str", "score: int"], reverse=is_cold)
        text = {"text": JUDGE.format(number=number, first=first, second=second)}
        document, start = {"uri": uri, "version": number}, time.perf_counter()
        if number == 0:
            server.send("textDocument/didOpen", {"textDocument": document | text})
        else:
            change = {"textDocument": document, "contentChanges": [text]}
            server.send("textDocument/didChange", change)
        assert len(server.diagnostics(number)) == is_cold
        times.append((time.perf_counter() - start) * 1000)
        if number % (edits // 10) == 0:
            memory.append(server.megabytes())
    server.process.communicate()

    median, slow = statistics.median(times[1:]), statistics.quantiles(times[1:], n=20)
    print(f"open {times[0]:.0f} ms; edit {median:.1f} ms, 95% within {slow[-1]:.1f} ms")
    print(f"MB at each {edits // 10} edits:", *(f"{size:.0f}" for size in memory))
    return median <= 50 and memory[-1] <= memory[1] * 1.05


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER")
    parser.add_argument("--edits", type=int, default=1000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if not args.folder:
            fill(Path(scratch))
        is_met = measure((args.folder or Path(scratch)).resolve(), args.edits)
    sys.exit(not is_met)


if __name__ == "__main__":
    main()
