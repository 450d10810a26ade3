//! Jupyter notebooks: the Python in their code cells, and where each line stands in the file.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::check::syntax::Text;

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Vec<Cell<'a>>,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: String,
    #[serde(borrow)]
    source: &'a RawValue,
}

pub fn code(file: &str) -> serde_json::Result<Text> {
    let mut code = Text::default();
    let notebook: Notebook = serde_json::from_str(file)?;
    for cell in notebook.cells.iter().filter(|cell| cell.cell_type == "code") {
        let is_list = cell.source.get().starts_with('[');
        let pieces =
            if is_list { serde_json::from_str(cell.source.get())? } else { vec![cell.source] };
        for (index, piece) in pieces.iter().map(|piece| piece.get()).enumerate() {
            let text: String = serde_json::from_str(piece)?;
            // `%%bash` and its kin hand the whole cell to another language.
            if index == 0 && text.starts_with("%%") && !text.starts_with("%%time") {
                break;
            }
            let start = piece.as_ptr() as usize - file.as_ptr() as usize;
            code.push(&text, start + 1..start + piece.len() - 1);
        }
        code.push_filler("\n\n");
    }
    code.value = code.value.split_inclusive('\n').map(without_magic).collect();
    Ok(code)
}

/// Turns `%pip install x` or `!ls` into Python of the same length.
fn without_magic(line: &str) -> String {
    let command = line.trim();
    // `% x` and `!= x` may go on with an expression, and `! ls` cannot.
    let after = command.strip_prefix('%').or(command.strip_prefix('!').map(str::trim_start));
    let is_magic =
        after.is_some_and(|it| it.starts_with(|c: char| c.is_alphabetic() || "%./{".contains(c)));
    // IPython takes these two without their `%`.
    let is_bare_magic =
        command.starts_with("pip install ") || command.starts_with("conda install ");
    if is_magic || is_bare_magic {
        line.replacen(command, &"_".repeat(command.len()), 1)
    } else {
        line.to_owned()
    }
}
