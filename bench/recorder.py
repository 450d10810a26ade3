"""Time what `record` adds to a call, beside mitmproxy's reverse mode, and weigh both under load.

    pip install mitmproxy && python bench/recorder.py [--calls 2000] [--events 2000]

Both write each call to a file. Everything runs on loopback. Peak memory is read from Linux's /proc.
"""

import argparse
import http.client
import json
import multiprocessing
import os
import re
import socket
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from packages import binary

STREAMS = 64
TEXT = "A sentence of about the length that answers and rationales are made of. "
HEADERS = {"authorization": "Bearer key-for-bench-1"}
MESSAGE = {"role": "assistant", "content": TEXT * 10}
WHOLE = json.dumps({"choices": [{"message": MESSAGE}]}).encode()
# About the size of the event in which OpenAI sends one token.
EVENT = f"data: {json.dumps({'choices': [{'delta': {'content': TEXT * 3}}]})}\n\n"


class Provider(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1
    all_streamed = threading.Barrier(STREAMS, timeout=300)

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.send_response_only(200)
        if not request["events"]:
            self.send_header("content-length", str(len(WHOLE)))
            self.end_headers()
            self.wfile.write(WHOLE)
            return
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        for _ in range(request["events"]):
            self.wfile.write(f"{len(EVENT):x}\r\n{EVENT}\r\n".encode())
            self.wfile.flush()
        # No stream ends before all have come this far.
        self.all_streamed.wait()
        self.wfile.write(b"0\r\n\r\n")


class Server(ThreadingHTTPServer):
    request_queue_size = STREAMS


def call(connection: http.client.HTTPConnection, events: int = 0) -> float:
    messages = [{"role": "user", "content": TEXT * 50}]
    body = json.dumps({"messages": messages, "events": events}).encode()
    started = time.perf_counter()
    connection.request("POST", "/v1/chat/completions", body, HEADERS)
    reply = connection.getresponse().read()
    seconds = time.perf_counter() - started
    assert reply == (EVENT.encode() * events or WHOLE)
    return seconds


def connect(port: int) -> http.client.HTTPConnection:
    return http.client.HTTPConnection("127.0.0.1", port)


@contextmanager
def serving(command: list[str], upstream: str) -> Iterator[tuple[int, int]]:
    """Starts a proxy, whose command says PORT for its port. Gives the port and the process id."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [word.replace("PORT", str(port)) for word in command]
    variables = {"PATH": os.environ["PATH"], "OPENAI_BASE_URL": f"{upstream}/v1"}
    quiet = subprocess.DEVNULL
    with tempfile.TemporaryDirectory() as folder:
        proxy = subprocess.Popen(command, cwd=folder, env=variables, stdout=quiet, stderr=quiet)
        try:
            while not is_open(port):
                assert proxy.poll() is None, command
                time.sleep(0.1)
            yield port, proxy.pid
        finally:
            proxy.kill()
            proxy.wait()


def is_open(port: int) -> bool:
    with socket.socket() as attempt:
        return attempt.connect_ex(("127.0.0.1", port)) == 0


def added_milliseconds(direct: int, proxied: int, calls: int) -> float:
    """Calls go both ways in turn, so that a busy moment slows both."""
    near, far = connect(direct), connect(proxied)
    return 1000 * statistics.median(call(far) - call(near) for _ in range(calls))


def peak_megabytes(port: int, process: int, events: int) -> float:
    with ThreadPoolExecutor(STREAMS) as pool:
        list(pool.map(lambda _: call(connect(port), events), range(STREAMS)))
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    assert peak
    return int(peak[1]) / 1024


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("--calls", type=int, default=2000)
    cli.add_argument("--events", type=int, default=2000, help="in each stream")
    args = cli.parse_args()
    server = Server(("127.0.0.1", 0), Provider)
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    upstream = f"http://127.0.0.1:{server.server_port}"
    mitmdump = f"mitmdump -q --mode reverse:{upstream}@127.0.0.1:PORT -w flows --set confdir=."
    streaming = "--set stream_large_bodies=1 --set store_streamed_bodies=true"
    proxies = {
        "judge-lint record": [os.path.abspath(binary()), "record", "--listen", "PORT"],
        "mitmproxy": mitmdump.split(),
        "mitmproxy, streaming": f"{mitmdump} {streaming}".split(),
    }
    for name, command in proxies.items():
        with serving(command, upstream) as (port, process):
            added = added_milliseconds(server.server_port, port, args.calls)
            peak = peak_megabytes(port, process, args.events)
        print(f"{name:21} adds {added:.2f} ms a call; {STREAMS} streams take {peak:.0f} MB")


if __name__ == "__main__":
    main()
