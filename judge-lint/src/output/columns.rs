//! Lines up a table for a terminal.

use super::one_line;

/// One line a row. The first `text_columns` are flush left, and the numbers after them flush right.
pub fn columns(rows: &[impl AsRef<[String]>], text_columns: usize) -> Vec<String> {
    let cells = |row| AsRef::<[String]>::as_ref(row).iter().map(|cell| one_line(cell));
    let mut widths = Vec::new();
    for row in rows {
        widths.resize(widths.len().max(row.as_ref().len()), 0);
        widths.iter_mut().zip(cells(row)).for_each(|(width, cell)| {
            *width = cell.chars().count().max(*width);
        });
    }
    let line = |row| {
        let padded = cells(row).zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < text_columns {
                format!("{cell:<width$}")
            } else {
                format!("{cell:>width$}")
            }
        });
        padded.collect::<Vec<_>>().join("  ")
    };
    rows.iter().map(line).collect()
}
