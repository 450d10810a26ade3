//! Portuguese.

use super::{Cue, Rows};

pub const PHRASES: Rows = &[
    (Cue::Address, "você é|voce e um*|sua tarefa"),
    (Cue::Reply, "responda|retorne|formato de saída|formato de resposta"),
    (Cue::Output, "responda|retorne|formato de saída|formato de resposta"),
    (Cue::Format, "chaves"),
    (Cue::Input, "entrada"),
    (
        Cue::Judging,
        "avali*|classifi*|julg*|juiz|decid*|verifi*|detec*|revis*|pontu*|escolha|corrija|corretor*",
    ),
    (Cue::Keys, "chaves"),
    (Cue::Structure, "chaves"),
    (Cue::And, "e"),
];
