//! Plans the fix of each finding, and says whether it is safe.
//!
//! `judge` plans one judge: `edits` says what would change, `uses` follows the judge and its
//! replies through the program, and `request` and `classes` read what surrounds them. `plan` joins
//! the judges that must change together, and `rewrite` shows or writes the result.

mod change;
mod classes;
mod edits;
mod groups;
mod judge;
mod plan;
mod request;
mod rewrite;
mod search;
mod uses;
mod verify;
mod writable;

pub use plan::{keep_needed_sorting, plan};
pub use rewrite::{Rewrite, clear_leftovers, encoded_like};

use std::path::Path;
use std::sync::Arc;

use super::project::Expr;
use crate::finding::{Place, Safety};
use change::Change;

pub enum Plan {
    /// Its rule has no fix.
    None,
    Changes(Arc<Fix>),
    /// Why this one has none.
    Declined(String),
}

/// All that must change for a judge to be reasoning-first. The findings of one judge share it.
pub struct Fix {
    /// Tells it from the other fixes of one run.
    pub group: usize,
    /// [`Rewrite::add`] turns them into the new text of each file.
    pub changes: Vec<Change>,
    /// Why it is unsafe, if it is.
    pub risk: Option<String>,
    /// The findings that must be fixed with it, as it stops a sorting that hides them.
    uncovers: Vec<Place>,
}

impl Fix {
    pub fn safety(&self) -> Safety {
        if self.risk.is_some() { Safety::Unsafe } else { Safety::Safe }
    }

    /// A change to a file that the command was not given, and so may not write.
    fn outside(&self) -> Option<&Change> {
        self.changes.iter().find(|change| !change.is_checked)
    }
}

impl Plan {
    pub fn fix(&self) -> Option<&Fix> {
        match self {
            Plan::Changes(fix) => Some(fix),
            Plan::None | Plan::Declined(_) => None,
        }
    }

    /// The fix, if a run that takes nothing less safe than `least` makes it.
    pub fn taken(&self, least: Safety) -> Option<&Fix> {
        self.fix().filter(|fix| fix.safety() >= least && fix.outside().is_none())
    }

    /// Declines a fix that would also change another file, such as a manifest.
    pub fn confine_to(&mut self, file: &Path) {
        let mut changes = self.taken(Safety::Unsafe).into_iter().flat_map(|fix| &fix.changes);
        if let Some(other) = changes.find(|change| change.absolute != file) {
            let other = other.source.path.display();
            *self = Plan::Declined(format!("it changes {other}, which is not on standard input"));
        }
    }

    /// What the finding says of its fix.
    pub fn note(&self) -> Option<String> {
        let fix = match self {
            Plan::None => return None,
            Plan::Declined(why) => return Some(format!("there is no fix: {why}")),
            Plan::Changes(fix) => fix,
        };
        Some(match (&fix.risk, fix.outside()) {
            (Some(why), _) => format!("the fix is unsafe: {why}"),
            (None, Some(other)) => {
                format!("`--fix` repairs this if it is also given {}", other.source.path.display())
            }
            (None, None) => "`--fix` repairs this".into(),
        })
    }
}

/// The first reason that a fix is unsafe, and the first that there is none.
#[derive(Clone, Default)]
struct Objections {
    risk: Option<String>,
    refusal: Option<String>,
}

impl Objections {
    fn risk(&mut self, why: String) {
        self.risk.get_or_insert(why);
    }

    fn refuse(&mut self, why: String) {
        self.refusal.get_or_insert(why);
    }

    fn is_any(&self) -> bool {
        self.risk.is_some() || self.refusal.is_some()
    }

    fn add(&mut self, more: Objections) {
        self.risk = self.risk.take().or(more.risk);
        self.refusal = self.refusal.take().or(more.refusal);
    }
}

/// `path:line`, for a reason to point at.
fn place(at: Expr) -> String {
    // A front end may make up a part that is written nowhere.
    let span = at.ancestors().map(Expr::span).find(|span| span.end > 0).unwrap_or_default();
    let place = at.doc.place(&span);
    format!("{}:{}", place.path.display(), place.line)
}
