"""Time the runner's own cost per call against a loopback judge that answers at once, and then
a resume of that run and a report on it.

    python bench/runner.py [--pairs 3000]
"""

import argparse
import json
import os
import subprocess
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from packages import binary

TEXT = "A sentence of about the length that answers and rationales are made of. "


def fill(schema: Any) -> Any:
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: fill(inner) for name, inner in schema["properties"].items()}
    return [TEXT] if schema["type"] == "array" else TEXT * 3


class Judge(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = json.dumps(fill(request["response_format"]["json_schema"]["schema"]))
        choice = {"message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
        body = json.dumps({"choices": [choice]}).encode()
        self.send_response_only(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def timed(name: str, command: list[str], calls: int) -> None:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    each, megabytes = cpu / calls * 1000, usage.ru_maxrss / 1024
    print(f"{name:7} {wall:6.2f} s, {cpu:.2f} s CPU ({each:.3f} ms a call), {megabytes:.0f} MB")


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--pairs", type=int, default=3000, help="each gives 8 judgments in 14 calls")
    args, program = cli.parse_args(), binary()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Judge)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        items, out = Path(folder, "pairs.jsonl"), Path(folder, "run.jsonl")
        pair = {"context": TEXT * 4, "answer_a": TEXT * 12, "answer_b": TEXT * 10}
        rows = ({"id": at, **pair, "label": "AB"[at % 2]} for at in range(args.pairs))
        items.write_text("".join(json.dumps(row) + "\n" for row in rows))
        run = [program, "run", "--items", str(items), "--out", str(out), "--model", "mock"]
        run += ["--arms", "standard,structured,evidence-lock,pointwise-lock", "--api", "openai"]
        run += ["--base-url", f"http://127.0.0.1:{server.server_port}"]
        calls = 14 * args.pairs
        timed("run", run, calls)
        timed("resume", run, calls)
        timed("report", [program, "report", str(out)], calls)
        print(f"{calls} calls, in a run file of {out.stat().st_size >> 20} MB")


if __name__ == "__main__":
    main()
