//! Spanish.

use super::{Cue, Rows};

pub const PHRASES: Rows = &[
    (Cue::Address, "eres un|eres una|eres el|tu tarea|actúa como"),
    (Cue::Reply, "responde|devuelve|formato de salida|formato de respuesta"),
    (Cue::Output, "responde|devuelve|formato de salida|formato de respuesta"),
    (Cue::Format, "campos|claves"),
    (Cue::Input, "entrada"),
    (
        Cue::Judging,
        "evalú*|evalua*|clasific*|califica*|valida*|determina*|juez|juzg*|decid*|puntú*|puntua*|elige|selecciona*",
    ),
    (Cue::Keys, "campos|claves"),
    (Cue::Structure, "campos|claves"),
    (Cue::And, "y"),
];
