//! Italian.

use super::{Cue, Rows};

pub const PHRASES: Rows = &[
    (Cue::Address, "sei un|sei una|il tuo compito"),
    (Cue::Reply, "rispondi|restituisci"),
    (Cue::Output, "rispondi|restituisci"),
    (Cue::Format, "campi|chiavi"),
    (Cue::Input, "ingresso"),
    (Cue::Judging, "valuta*|determina|giudic*|decidi|scegli"),
    (Cue::Keys, "campi|chiavi"),
    (Cue::Structure, "campi|chiavi"),
    (Cue::And, "e"),
];
