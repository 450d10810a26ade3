"""What the Python clients ask for."""

from typing import Literal

from pydantic import BaseModel, Field

MODEL = "small"
PROMPT = "Is 2 + 2 = 4?"


class Claim(BaseModel):
    text: str
    reason: str
    supported: bool


class Grade(BaseModel):
    """Grades an answer."""

    claims: list[Claim] = Field(min_length=1)
    reasoning: str
    grade: Literal["pass", "fail"]


def search(query: str) -> str:
    """Search the web."""
    raise AssertionError(f"a made-up reply ran a tool that takes no answer, for {query}")


def expect_grade(parsed: object) -> None:
    assert isinstance(parsed, Grade), parsed


def expect_grade_text(text: str | None) -> None:
    Grade.model_validate_json(text or "")
