//! Shows the changed files as a patch, or writes them.

use std::fs;
use std::io::{IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use similar::{Algorithm, TextDiff};
use tempfile::{NamedTempFile, TempPath};

use super::Repair;
use crate::output::printable;
use crate::source::Source;

const BOM: char = '\u{feff}';

impl Repair {
    pub fn diff(&self) -> String {
        let diffs = self.originals.iter().map(|(absolute, source)| {
            let path = source.path.strip_prefix(".").unwrap_or(&source.path).to_string_lossy();
            let bom = fs::read_to_string(absolute).is_ok_and(|text| text.starts_with(BOM));
            let [old, new] = [&source.text, &self.texts[absolute]]
                .map(|text| bom.then_some(BOM).into_iter().collect::<String>() + text);
            let diff = TextDiff::configure().algorithm(Algorithm::Patience).diff_lines(&old, &new);
            diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string()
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
            ready.push((
                prepare(&target, source, &self.texts[absolute]).with_context(failed)?,
                target,
            ));
        }
        for (file, target) in ready {
            file.persist(&target)
                .with_context(|| format!("cannot replace {}", target.display()))?;
        }
        Ok(())
    }
}

/// A file beside `target` that holds `text`, with the same encoding and permissions.
fn prepare(target: &Path, source: &Source, text: &str) -> Result<TempPath> {
    let on_disk = fs::read(target)?;
    if UTF_8.decode(&on_disk).0 != source.text {
        bail!("it changed while it was being checked; run this again");
    }
    let (encoding, bom) = Encoding::for_bom(&on_disk).unwrap_or((UTF_8, 0));
    let bytes: Vec<u8> = match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    };
    let mut file = NamedTempFile::new_in(target.parent().unwrap_or(target))?;
    file.write_all(&[&on_disk[..bom], &bytes].concat())?;
    file.as_file().set_permissions(fs::metadata(target)?.permissions())?;
    Ok(file.into_temp_path())
}

#[cfg(test)]
mod tests {
    use super::*;

    // No run of the binary can be made to meet this reliably.
    #[test]
    fn a_file_that_changed_since_it_was_read_is_refused() {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, "newer").unwrap();
        let read = |text: &str| Source::new(file.path().into(), text.into());
        assert!(prepare(file.path(), &read("newer"), "fixed").is_ok());
        let refusal = prepare(file.path(), &read("older"), "fixed").unwrap_err();
        assert!(refusal.to_string().contains("changed while"));
    }
}
