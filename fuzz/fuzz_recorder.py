"""HTTP requests to `record --offline` on loopback, which forwards nothing and then audits them."""

import contextlib
import json
import random
import re
import signal
import socket
import subprocess
from pathlib import Path
from typing import Any

from common import BINARY, PATIENCE, Crash, expect_no_crash, mutated_text, mutated_value

SCHEMA = {
    "type": "object",
    "properties": {
        "score": {"type": "integer", "minimum": 1, "maximum": 5, "multipleOf": 1},
        "reason": {"type": "string", "minLength": 3, "maxLength": 9, "pattern": "^a+$"},
        "claims": {"type": "array", "minItems": 1, "items": {"$ref": "#/$defs/claim"}},
        "odds": {"anyOf": [{"type": "number", "exclusiveMinimum": 0}, {"$ref": "#"}]},
    },
    "required": ["score", "reason", "claims"],
    "$defs": {"claim": {"allOf": [{"enum": ["yes", "no"]}, {"format": "date"}]}},
}
PROMPT = 'Grade it. Reply as {"score": <1-5>, "reason": "why"} or <verdict>yes</verdict>'
CHAT = {"model": "m", "messages": [{"role": "user", "content": PROMPT}], "n": 2}
FORMAT = {"type": "json_schema", "name": "judge", "schema": SCHEMA}
TOOL = {"name": "judge", "parameters": SCHEMA}
GEMINI = {"contents": [{"role": "user", "parts": [{"text": PROMPT}]}]}
REQUESTS: list[tuple[str, dict[str, Any]]] = [
    ("/v1/chat/completions", CHAT),
    ("/v1/chat/completions", CHAT | {"response_format": {"type": "json_schema", "json_schema": FORMAT}}),
    ("/v1/chat/completions", CHAT | {"tools": [{"type": "function", "function": TOOL}], "tool_choice": "required"}),
    ("/v1/responses", {"model": "m", "input": PROMPT, "text": {"format": FORMAT}}),
    ("/v1/messages", CHAT | {"tools": [{"name": "judge", "input_schema": SCHEMA}], "tool_choice": {"type": "any"}}),
    ("/v1/embeddings", {"model": "m", "input": ["a", "b"], "dimensions": 8}),
    ("/v1beta/models/m:generateContent", GEMINI | {"generationConfig": {"responseSchema": SCHEMA}}),
    ("/v1beta/models/m:streamGenerateContent?alt=sse&key=k", GEMINI),
    ("/api/chat", CHAT | {"format": SCHEMA}),
]


def request(chance: random.Random) -> str:
    path, value = chance.choice(REQUESTS)
    value = value | {"stream": chance.random() < 0.3}
    for _ in range(chance.randint(0, 4)):
        value = mutated_value(value, chance)
    body = json.dumps(value)
    body = mutated_text(body, chance) if chance.random() < 0.15 else body
    head = f"POST {path} HTTP/1.1\r\nAuthorization: Bearer made-up-key\r\n"
    head += "Content-Encoding: gzip\r\n" if chance.random() < 0.05 else ""
    head = mutated_text(head, chance) if chance.random() < 0.15 else head
    return f"{head}Connection: close\r\nContent-Length: {len(body.encode())}\r\n\r\n{body}"


def batch(chance: random.Random) -> list[str]:
    return [request(chance) for _ in range(500)]


def send(port: int, text: str) -> None:
    # A mutated head may leave the recorder waiting for more, or make it hang up.
    with (
        socket.create_connection(("127.0.0.1", port), timeout=2) as connection,
        contextlib.suppress(TimeoutError, ConnectionError),
    ):
        connection.sendall(text.encode())
        while connection.recv(1 << 16):
            pass


def run(cases: list[str], scratch: Path) -> None:
    command = [str(BINARY), "record", "--offline", "--listen", "127.0.0.1:0"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=scratch, stdout=pipe, stderr=subprocess.STDOUT) as recorder:
        try:
            assert recorder.stdout
            lines = (re.search(rb"127\.0\.0\.1:(\d+)", line) for line in recorder.stdout)
            port = int(next(found for found in lines if found)[1])
            for text in cases:
                send(port, text)
            recorder.send_signal(signal.SIGINT)
            output = recorder.communicate(timeout=PATIENCE)[0]
        except OSError as error:
            raise Crash(f"the recorder no longer answers: {error}") from error
        finally:
            recorder.kill()
    expect_no_crash(recorder.returncode, output)
