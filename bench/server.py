"""Time `server` from an edit to its diagnostics, and watch its memory over 1,000 edits.

    python bench/server.py [FOLDER]

The default project is 4,000 Python files of LLM packages. First each edit renames a judge in a new
file and swaps its fields, so each must add or remove a diagnostic. Then each of the project's own
files that has a judge is opened, edited once and closed. Exits 1 if either median is over 50 ms, or
if memory grows by more than a twentieth after the first 100 edits.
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

from packages import binary, results, unpacked

PACKAGES = ["deepeval==4.3.7", "llama-index-core==0.14.25", "crewai==1.15.30", "litellm==1.115.1"]
FILES = 4000
JUDGE = """from pydantic import BaseModel

class Tone{number}(BaseModel):
    {first}
    {second}

client.chat.completions.parse(model="m", response_format=Tone{number})
"""


class Server:
    def __init__(self, root: Path) -> None:
        self.version, pipe = 0, subprocess.PIPE
        self.process = subprocess.Popen([binary(), "server"], stdin=pipe, stdout=pipe)
        self.send("initialize", {"rootUri": root.as_uri()}, id=1)

    def send(self, method: str, params: Any, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def put(self, path: Path, text: str, is_open: bool) -> tuple[int, float]:
        """Opens or edits a file. Gives its count of diagnostics, and the milliseconds to them."""
        self.version += 1
        document = {"uri": path.as_uri(), "version": self.version}
        start = time.perf_counter()
        if is_open:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.send("textDocument/didChange", change)
        else:
            self.send("textDocument/didOpen", {"textDocument": document | {"text": text}})
        return len(self.diagnostics(self.version)), (time.perf_counter() - start) * 1000

    def close(self, path: Path) -> None:
        self.send("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}})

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


def is_quick(what: str, times: list[float]) -> bool:
    median, slow = statistics.median(times), sorted(times)[len(times) * 95 // 100]
    print(f"{what}: median {median:.1f} ms, 95% within {slow:.1f}, most {max(times):.1f}")
    return median <= 50


def type_judge(server: Server, path: Path, edits: int) -> bool:
    times, memory = [], []
    for number in range(edits + 1):
        is_cold = number % 2 == 0
        first, second = sorted(["reason: str", "score: int"], reverse=is_cold)
        text = JUDGE.format(number=number, first=first, second=second)
        count, took = server.put(path, text, is_open=number > 0)
        assert count == is_cold
        times.append(took)
        if number % (edits // 10) == 0:
            memory.append(server.megabytes())
    server.close(path)
    print(f"first diagnostics: {times[0]:.0f} ms")
    print(f"MB at each {edits // 10} edits:", *(f"{size:.0f}" for size in memory))
    return is_quick(f"{edits} edits of a new judge", times[1:]) and memory[-1] <= memory[1] * 1.05


def edit_own_judges(server: Server, project: Path) -> bool:
    judges, times = results([binary(), "list"], project)["judges"], []
    for path in sorted({project / judge["path"] for judge in judges}):
        text = path.read_text(errors="replace")
        server.put(path, text, is_open=False)
        times.append(server.put(path, text + "\n", is_open=True)[1])
        server.close(path)
    return not times or is_quick(f"an edit in each of {len(times)} files with a judge", times)


def measure(project: Path, edits: int) -> bool:
    server = Server(project)
    are_met = [type_judge(server, project / "typed_judge.py", edits), edit_own_judges(server, project)]
    server.process.communicate()
    return all(are_met)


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
