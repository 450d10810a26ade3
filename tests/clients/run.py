"""Runs real clients under `judge-lint record`: python run.py PATH_TO_JUDGE_LINT

A second recorder, offline, stands in for the providers. So each client's own parser checks the
made-up replies, and the two recordings show whether the first recorder changed a byte.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
# Each command, and how many calls it makes.
CLIENTS = [([sys.executable, "sdks.py"], 38), ([sys.executable, "frameworks.py"], 16), (["node", "sdks.mjs"], 24)]


def environment(url: str) -> dict[str, str]:
    """None of the developer's keys or addresses, so that no call can leave this machine."""
    return {
        "PATH": os.environ["PATH"],
        "PYTHONWARNINGS": "ignore",
        "OPENAI_BASE_URL": f"{url}/v1",
        "ANTHROPIC_BASE_URL": url,
        "GOOGLE_GEMINI_BASE_URL": url,
        "OLLAMA_HOST": url,
        "OPENAI_API_KEY": "key-for-test-1",
        "ANTHROPIC_API_KEY": "key-for-test-2",
        "GOOGLE_API_KEY": "key-for-test-3",
    }


def bodies(recording: Path) -> list[tuple[str, str]]:
    text = recording.read_text(encoding="utf-8")
    assert "key-for-test" not in text
    return sorted((call["request"], call["response"]) for call in map(json.loads, text.splitlines()))


def check(judge_lint: Path, command: list[str], calls: int, folder: Path) -> None:
    near, far = folder / "near.jsonl", folder / "far.jsonl"
    record: list[str | Path] = [judge_lint, "record", "--isolated", "--format", "json"]
    listen = [*record, "--out", far, "--offline", "--listen", "0"]
    with subprocess.Popen(listen, stdout=subprocess.PIPE, text=True) as provider:
        try:
            assert provider.stdout
            url = provider.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            run = [*record, "--out", near, "--", *command]
            done = subprocess.run(run, check=False, cwd=HERE, env=environment(url), stdout=subprocess.PIPE)
        finally:
            provider.kill()
    assert done.returncode == 0, done.stdout.decode()
    assert bodies(near) == bodies(far)
    audit = json.loads(done.stdout)
    assert (len(bodies(near)), audit["summary"]["requests"]) == (calls, calls), audit


if __name__ == "__main__":
    for command, calls in CLIENTS:
        with tempfile.TemporaryDirectory() as folder:
            check(Path(sys.argv[1]).resolve(), command, calls, Path(folder))
        print(f"{command[-1]}: {calls} calls passed unchanged, and each was audited")
