"""Time `check` beside ruff, or `audit` beside DuckDB and an orjson script, taking turns.

    python bench/speed.py check|audit

check: five large LLM packages, against ruff with one rule. audit: 300 MB of batch output in which
every tenth reply is verdict-first. Each figure is the median of five runs.
"""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path

from packages import CACHE, binary, measure, results, unpacked

TREE = ["litellm==1.115.1", "crewai==1.15.30", "llama-index-core==0.14.25", "opik==2.2.122", "deepeval==4.3.7"]
PEERS = ["ruff==0.17.8", "orjson==3.13.0", "duckdb==2.0.1"]
BATCH_BYTES = 300_000_000
WORDS = ["the", "answer", "cites", "criterion", "passage", "policy", "does", "not", "quote"]

ORJSON = """
import orjson, sys
cold = 0
for line in open(sys.argv[1], "rb"):
    raw = orjson.loads(line)["response"]["body"]["choices"][0]["message"]["content"]
    cold += raw.index('"reasoning"') > raw.index('"verdict"')
"""
DUCKDB = """
import duckdb, sys
keys = "json_keys(json->>'$.response.body.choices[0].message.content')"
query = f"select {keys} k, count(*) from read_ndjson_objects(?) group by k"
duckdb.connect().execute(query, [sys.argv[1]]).fetchall()
"""


def peers() -> Path:
    home = CACHE / "peers"
    if not home.exists():
        subprocess.run([sys.executable, "-m", "venv", home], check=True)
    subprocess.run([home / "bin/pip", "install", "-q", *PEERS], check=True)
    return home / "bin"


def batch_line(number: int, chance: random.Random) -> str:
    fields = [
        ("reasoning", " ".join(chance.choices(WORDS, k=chance.randint(110, 160))) + ' "30 days".'),
        ("verdict", chance.choice(["pass", "fail"])),
    ]
    reply = json.dumps(dict(fields[::-1] if number % 10 == 0 else fields))
    body = {
        "id": f"chatcmpl-{chance.getrandbits(112):028x}",
        "object": "chat.completion",
        "model": "gpt-4o-mini-2024-07-18",
        "choices": [{"index": 0, "message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 812, "completion_tokens": 170, "total_tokens": 982},
    }
    response = {"status_code": 200, "request_id": f"{chance.getrandbits(128):032x}", "body": body}
    return json.dumps({"custom_id": f"case-{number}", "response": response, "error": None}) + "\n"


def batch() -> Path:
    path, chance = CACHE / "batch.jsonl", random.Random(1)
    if not path.exists():
        with path.with_suffix(".part").open("w", encoding="utf-8") as file:
            number = size = 0
            while size < BATCH_BYTES:
                size += file.write(batch_line(number, chance))
                number += 1
        path.with_suffix(".part").rename(path)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["check", "audit"])
    job, tools = parser.parse_args().job, peers()
    if job == "check":
        inputs = [str(unpacked(f"pypi:{name}")) for name in TREE]
        ruff = [str(tools / "ruff"), "check", "--no-cache", "--isolated", "--select", "E9"]
        commands = {"ruff": ruff + inputs}
    else:
        inputs = [str(batch())]
        scripts = {"orjson": ORJSON, "duckdb": DUCKDB}
        commands = {name: [str(tools / "python"), "-c", code, *inputs] for name, code in scripts.items()}
    commands["judge-lint"] = [binary(), job, *inputs]
    print(results(commands["judge-lint"])["summary"])

    walls = {}
    for name, (wall, cpu, peak) in measure(commands).items():
        print(f"{name:11} wall {wall:6.2f} s   cpu {cpu:6.2f} s   peak {peak:5.0f} MB")
        walls[name] = wall
    ours = walls.pop("judge-lint")
    print(f"{min(walls.values()) / ours:.2f}x the speed of the fastest peer")


if __name__ == "__main__":
    main()
