//! Indonesian.

use super::{Cue, Rows};

pub const PHRASES: Rows = &[
    (Cue::Address, "anda adalah|kamu adalah|tugas anda|tugasmu"),
    (Cue::Reply, "jawab|kembalikan|berikan|balas"),
    (Cue::Output, "jawab|kembalikan|berikan|balas"),
    (Cue::Format, "struktur"),
    (Cue::Input, "masukan"),
    (Cue::Judging, "evaluasi|penilai*|tentukan|menilai|klasifikasi*|periksa"),
    (Cue::Keys, "kunci"),
    (Cue::Structure, "kunci"),
    (Cue::And, "dan"),
];
