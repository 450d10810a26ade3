//! French.

use super::{Cue, Rows};

pub const PHRASES: Rows = &[
    (Cue::Address, "tu es un|tu es une|vous êtes un|vous êtes une|ta tâche|votre tâche|ta mission"),
    (Cue::Reply, "réponds|répondez|retourne|renvoie|format de sortie|format de réponse"),
    (Cue::Output, "réponds|répondez|retourne|renvoie|format de sortie|format de réponse"),
    (Cue::Format, "champs|clés"),
    (Cue::Input, "entrée"),
    (Cue::Judging, "évalu*|détermine*|vérifie*|juge*|décide*|détect*|choisis*|correcteur"),
    (Cue::Keys, "champs|clés"),
    (Cue::Structure, "champs|clés"),
    (Cue::And, "et"),
];
