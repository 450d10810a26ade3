//! Vietnamese.

use super::{Cue, Rows};

pub const PHRASES: Rows = &[
    (Cue::Address, "bạn là|nhiệm vụ của bạn"),
    (Cue::Reply, "trả về|trả lời"),
    (Cue::Output, "trả về|trả lời"),
    (Cue::Format, "định dạng"),
    (Cue::Input, "đầu vào"),
    (Cue::Judging, "đánh giá|chấm điểm|phân loại|xác định|kiểm tra|quyết định"),
    (Cue::Keys, "các trường"),
    (Cue::Structure, "các trường"),
    (Cue::And, "và"),
];
