//! German.

use super::{Cue, Rows};

pub const PHRASES: Rows = &[
    (Cue::Address, "du bist ein*|du bist der|sie sind ein*|deine aufgabe|ihre aufgabe"),
    (Cue::Reply, "antworte|antworten sie|ausgabeformat|antwortformat"),
    (Cue::Output, "antworte|antworten sie|ausgabeformat|antwortformat"),
    (Cue::Format, "felder*|schlüssel*"),
    (Cue::Input, "eingabe*"),
    (Cue::Judging, "bewert*|beurteil*|entscheide*|prüfe*|klassifizier*|wähle*|benote*"),
    (Cue::Keys, "felder|feldern|schlüsseln"),
    (Cue::Structure, "felder|feldern|schlüsseln"),
    (Cue::And, "und"),
];
