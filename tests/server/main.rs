//! `judge-lint server`, driven as an editor drives it.

mod actions;
mod diagnostics;
mod editor;
mod protocol;
#[path = "../support/mod.rs"]
mod support;

const COLD: &str = "\
from pydantic import BaseModel


class Tone(BaseModel):
    score: int
    reason: str
";
const WARM: &str = "\
from pydantic import BaseModel


class Tone(BaseModel):
    reason: str
    score: int
";
/// Makes a judge of the `Tone` in `schemas.py`.
const CALL: &str = "\
from schemas import Tone

client.chat.completions.parse(model=\"m\", response_format=Tone)
";
/// A whole judge, verdict first.
const SCRIPT: &str = "generateObject({ model, prompt, schema: z.object({ score: z.number(), reason: z.string() }) });\n";
