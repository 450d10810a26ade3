//! Turkish.

use super::{Cue, Rows};

pub const PHRASES: Rows = &[
    (Cue::Address, "sen bir|görevin"),
    (Cue::Reply, "yanıtla|yanıt ver|cevap ver|döndür"),
    (Cue::Output, "yanıtla|yanıt ver|cevap ver|döndür"),
    (Cue::Format, "alanlar*"),
    (Cue::Input, "girdi*"),
    (Cue::Judging, "değerlendir*|puanla*|sınıflandır*|karar ver*"),
    (Cue::Keys, "alanları"),
    (Cue::Structure, "alanları"),
    (Cue::And, "ve"),
];
