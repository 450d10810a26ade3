"""Replies that are text, as `audit` reads them from a recording."""

import json
import random
import subprocess
from pathlib import Path

from common import BINARY, PATIENCE, expect_no_crash, mutated_text

WHY = "The answer cites the policy, but it leaves out the limit of thirty days."
REPLIES = [
    f"Score: 4/5\nReason: {WHY}",
    f"**Reasoning:** {WHY}\n\n**Final verdict:** PASS",
    f"## Analysis\n{WHY}\n\n## Rating\n7.5 out of 10",
    f"1. Accuracy: 3 - {WHY}\n2. Tone: 5 ({WHY})\nOverall score = 4",
    f"<verdict>fail</verdict>\n<reasoning>{WHY}</reasoning>",
    f'<think>{WHY}</think><result a="b"><score>2</score><why>{WHY}</why></result>',
    f"Rating: [[6]]\n\n{WHY}",
    f"{WHY} My final verdict is [[A>B]].",
    f"8 6\n{WHY}",
    f"Yes. {WHY}",
    f"Feedback: {WHY} [RESULT] 4",
    f"{WHY} Therefore, the answer is \\boxed{{correct}}",
    f"| Criterion | Score | Reason |\n|---|---|---|\n| Tone | 4 | {WHY} |",
    f'Here it is:\n```json\n{{"score": 1, "reason": "{WHY}"}}\n```',
    f"{{'verdict': True, reason: '{WHY}', // note\n}}",
    "评分：4分\n理由：回答引用了政策，但遗漏了三十天的期限。",
]
PROMPTS = ["Grade it.", "Give a score, then explain.", "Reply as\nReason: ...\nScore: <1-5>"]


def batch(chance: random.Random) -> list[list[str]]:
    def reply() -> str:
        parts = chance.choices(REPLIES, k=chance.choice([1, 1, 2]))
        return mutated_text("\n".join(parts), chance)

    return [[mutated_text(chance.choice(PROMPTS), chance), reply()] for _ in range(3000)]


def run(cases: list[list[str]], scratch: Path) -> None:
    with (scratch / "calls.jsonl").open("w") as recording:
        for prompt, reply in cases:
            request = {"model": "m", "messages": [{"role": "user", "content": prompt}]}
            choice = {"message": {"role": "assistant", "content": reply}}
            response = {"object": "chat.completion", "choices": [choice]}
            print(json.dumps({"request": request, "response": response}), file=recording)
    command = [str(BINARY), "audit", "calls.jsonl"]
    done = subprocess.run(command, cwd=scratch, capture_output=True, timeout=PATIENCE, check=False)
    expect_no_crash(done.returncode, done.stdout + done.stderr)
