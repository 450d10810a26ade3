//! Says which files, and which of their definitions, lack a word. It never says what code means.

mod excerpt;
mod index;
mod reader;
mod telling;
mod words;

pub use excerpt::excerpt;
pub use index::{Index, SEGMENT_FILES, Segment};
pub use reader::{Reader, Words};
pub use telling::Telling;
pub use words::places;
