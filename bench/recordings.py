"""Time `audit` on each kind of recording, at one size and at ten times that.

python bench/recordings.py [--megabytes 20] [KIND...]
"""

import argparse
import csv
import gzip
import io
import json
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from packages import binary, measure, results

WORDS = [
    "the",
    "answer",
    "cites",
    "a",
    "passage",
    "of",
    "policy",
    "but",
    "does",
    "not",
    "quote",
    "its",
    "source",
    "in",
    "full",
]
Call = tuple[int, dict[str, Any], str]


def calls() -> Iterator[Call]:
    """Each call's number, request and raw reply. Every tenth reply is verdict-first."""
    chance = random.Random(1)
    properties = {
        "quote": {"type": "string", "description": "A verbatim span."},
        "reasoning": {"type": "string"},
        "verdict": {"type": "string", "enum": ["pass", "fail"]},
    }
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    wrapper = {"type": "json_schema", "json_schema": {"name": "j", "schema": schema}}
    for number in range(10**9):
        source = " ".join(chance.choices(WORDS, k=chance.randint(200, 400)))
        fields = [
            ("quote", source[400:460]),
            ("reasoning", " ".join(chance.choices(WORDS, k=chance.randint(60, 120)))),
            ("verdict", chance.choice(["pass", "fail"])),
        ]
        messages = [{"role": "user", "content": source}]
        request = {"model": "m", "messages": messages, "response_format": wrapper}
        yield number, request, json.dumps(dict(fields[:: 1 if number % 10 else -1]))


def response(number: int, **choice: Any) -> dict[str, Any]:
    choices = [{"index": 0, "finish_reason": None, **choice}]
    return {"id": f"chatcmpl-{number}", "model": "m", "choices": choices}


def whole(number: int, reply: str) -> dict[str, Any]:
    message = {"role": "assistant", "content": reply}
    return response(number, message=message, finish_reason="stop")


def log(number: int, request: dict[str, Any], reply: str) -> str:
    return json.dumps({"request": request, "response": whole(number, reply)}) + "\n"


def own_schema(number: int, request: dict[str, Any], reply: str) -> str:
    """No two calls share a schema, as when its descriptions name the item."""
    return log(number, request, reply).replace("span.", f"span of item {number}.")


def as_text(reply: str, form: str) -> str:
    """The reply's fields in their order, each written in `form`."""
    fields: dict[str, str] = json.loads(reply)
    return "\n".join(form.format(key=key, value=value) for key, value in fields.items())


def labels(number: int, _: dict[str, Any], reply: str) -> str:
    return json.dumps(whole(number, as_text(reply, "**{key}:** {value}"))) + "\n"


def tags(number: int, _: dict[str, Any], reply: str) -> str:
    return json.dumps(whole(number, as_text(reply, "<{key}>{value}</{key}>"))) + "\n"


def ratings(number: int, _: dict[str, Any], reply: str) -> str:
    """Prose and a rating in double brackets, in a column of its own."""
    lines = [json.loads(reply)["reasoning"] + ".", f"Rating: [[{number % 7}]]"]
    text = "\n\n".join(lines[:: 1 if number % 10 else -1])
    return json.dumps({"question_id": number, "judgment": text}) + "\n"


def unanswered(_: int, request: dict[str, Any], __: str) -> str:
    return json.dumps(request) + "\n"


def prompts(_: int, request: dict[str, Any], __: str) -> str:
    """No reply and no schema, and a format in a prompt that differs in each call."""
    ask = '\nRate it. Reply in JSON: {"reason": "<why>", "score": <1-5>}'
    message = {"role": "user", "content": request["messages"][0]["content"] + ask}
    return json.dumps({"model": "m", "messages": [message]}) + "\n"


def printed(number: int, _: dict[str, Any], reply: str) -> str:
    return f"2026-10-05 09:00:03 INFO reply {whole(number, reply)!r}\n"


def stream(number: int, _: dict[str, Any], reply: str) -> str:
    pieces = [reply[at : at + 5] for at in range(0, len(reply), 5)]
    events = [response(number, delta={"content": piece}) for piece in pieces]
    events.append(response(number, delta={}, finish_reason="stop"))
    return "".join(f"data: {data}\n\n" for data in [*map(json.dumps, events), "[DONE]"])


def cassette(number: int, request: dict[str, Any], reply: str) -> str:
    return (
        ("interactions:\n" if number == 0 else "")
        + f"- request:\n    body: '{json.dumps(request)}'\n    method: POST\n"
        + f"  response:\n    body:\n      string: '{json.dumps(whole(number, reply))}'\n"
        + "    headers: {}\n"
    )


def table(number: int, request: dict[str, Any], reply: str) -> str:
    text = io.StringIO("id,prompt,raw_output\n" if number == 0 else "")
    text.seek(0, io.SEEK_END)
    csv.writer(text).writerow([number, request["messages"][0]["content"], reply])
    return text.getvalue()


KINDS: dict[str, Callable[[int, dict[str, Any], str], str]] = {
    "requests.jsonl": log,
    "requests.jsonl.gz": log,
    "own-schemas.jsonl": own_schema,
    "labels.jsonl": labels,
    "tags.jsonl": tags,
    "ratings.jsonl": ratings,
    "unanswered.jsonl": unanswered,
    "prompts.jsonl": prompts,
    "printed.log": printed,
    "streams.sse": stream,
    "cassette.yaml": cassette,
    "table.csv": table,
}


def write(path: Path, size: int) -> int:
    """Returns the number of calls."""
    is_zipped = path.suffix == ".gz"
    with gzip.open(path, "wt", 6) if is_zipped else path.open("w") as file:
        for call in calls():
            size -= file.write(KINDS[path.name](*call))
            if size <= 0:
                break
    return call[0] + 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=list(KINDS), metavar="KIND")
    parser.add_argument("--megabytes", type=int, default=20)
    args, program = parser.parse_args(), binary()
    for kind in args.kinds:
        line = f"{kind:18}"
        for megabytes in (args.megabytes, 10 * args.megabytes):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, kind)
                count = write(path, megabytes * 10**6)
                command = [program, "audit", str(path)]
                summary = results(command)["summary"]
                assert summary["judgments"] + summary["requests"] == count, kind
                wall, _, peak = measure({kind: command})[kind]
            line += f"  {megabytes:4} MB: {wall * 1000:5.0f} ms, peak {peak:3.0f} MB"
        print(line, flush=True)


if __name__ == "__main__":
    main()
