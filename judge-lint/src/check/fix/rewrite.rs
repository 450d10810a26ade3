//! The new text of some files, which is shown as a patch or written.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use similar::Algorithm;
use similar::udiff::unified_diff;
use tempfile::TempPath;

use super::change::{self, Change};
use crate::check::files::Overlay;
use crate::output::printable;
use crate::source::Source;

const BOM: char = '\u{feff}';
/// A file's new text waits beside it, in `.NAME.judge-lint-tmp`.
const TEMPORARY: &str = ".judge-lint-tmp";

#[derive(Default)]
pub struct Rewrite {
    /// By absolute path: each changed file as it was read.
    originals: BTreeMap<PathBuf, Arc<Source>>,
    pub texts: Overlay,
}

impl Rewrite {
    /// Makes changes that were planned on the texts as they now are.
    pub fn add(&mut self, changes: &[&Change]) {
        for change in changes {
            self.originals.entry(change.absolute.clone()).or_insert(change.source.clone());
        }
        self.texts.extend(change::apply(changes));
    }

    pub fn diff(&self) -> String {
        let diffs = self.originals.iter().map(|(absolute, source)| {
            let path = source.path.strip_prefix(".").unwrap_or(&source.path).to_string_lossy();
            let bom = fs::read_to_string(absolute).is_ok_and(|text| text.starts_with(BOM));
            let [old, new] = [&source.text, &self.texts[absolute]]
                .map(|text| bom.then_some(BOM).into_iter().collect::<String>() + text);
            let (old_name, new_name) = (format!("a/{path}"), format!("b/{path}"));
            unified_diff(Algorithm::Patience, &old, &new, 3, Some((&old_name, &new_name)))
        });
        let diff: String = diffs.collect();
        // A patch must keep its bytes, and a terminal must not obey them.
        let shown =
            |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n";
        if std::io::stdout().is_terminal() { diff.lines().map(shown).collect() } else { diff }
    }

    /// Prepares every file before replacing any, so that a judge is never half fixed.
    pub fn write(&self) -> Result<()> {
        let mut ready = Vec::new();
        for (absolute, source) in &self.originals {
            let failed = || format!("cannot fix {}, so nothing was changed", source.path.display());
            let target = dunce::canonicalize(absolute).with_context(failed)?;
            let prepared = prepare(&target, source, &self.texts[absolute]).with_context(failed)?;
            ready.push((prepared, target));
        }
        for (file, target) in ready {
            file.persist(&target)
                .with_context(|| format!("cannot replace {}", target.display()))?;
        }
        Ok(())
    }
}

/// Removes what a killed run left beside these files.
pub fn clear_leftovers<'a>(files: impl Iterator<Item = &'a Path>) {
    for file in files {
        // Hardly any is there, and one that cannot be removed does no harm.
        let _ = fs::remove_file(temporary_for(file));
    }
}

fn temporary_for(target: &Path) -> PathBuf {
    let name = [".".as_ref(), target.file_name().unwrap_or_default(), TEMPORARY.as_ref()];
    target.with_file_name(name.into_iter().collect::<OsString>())
}

/// A file beside `target` that holds `text`, with the same encoding and permissions.
fn prepare(target: &Path, source: &Source, text: &str) -> Result<TempPath> {
    let (on_disk, permissions) = (fs::read(target)?, fs::metadata(target)?.permissions());
    ensure!(
        UTF_8.decode(&on_disk).0 == source.text && !permissions.readonly(),
        "it changed while it was being checked; run this again"
    );
    let path = temporary_for(target);
    let _ = fs::remove_file(&path);
    let mut file = fs::File::create_new(&path)?;
    let path = TempPath::try_from_path(path)?;
    file.set_permissions(permissions)?;
    file.write_all(&encoded_like(&on_disk, text))?;
    Ok(path)
}

/// A text in the encoding of `original`, with its byte order mark.
pub fn encoded_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, bom) = Encoding::for_bom(original).unwrap_or((UTF_8, 0));
    let bytes: Vec<u8> = match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    };
    [&original[..bom], &bytes].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    // No run of the binary can be made to meet this reliably.
    #[test]
    fn nothing_is_written_if_one_file_changed_since_it_was_read() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second] = ["a.py", "b.py"].map(|name| folder.path().join(name));
        let mut rewrite = Rewrite::default();
        for path in [&first, &second] {
            fs::write(path, "as read").unwrap();
            let source = Source::new(path.clone(), "as read".into());
            rewrite.originals.insert(path.clone(), Arc::new(source));
            rewrite.texts.insert(path.clone(), "fixed".into());
        }
        let texts = || [&first, &second].map(|path| fs::read_to_string(path).unwrap());

        fs::write(&second, "edited").unwrap();
        let refusal = format!("{:#}", rewrite.write().unwrap_err());
        assert!(refusal.contains("b.py, so nothing was changed: it changed while"), "{refusal}");
        assert_eq!(texts(), ["as read", "edited"]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2, "a temporary file is left");

        fs::write(&second, "as read").unwrap();
        rewrite.write().unwrap();
        assert_eq!(texts(), ["fixed", "fixed"]);
    }
}
