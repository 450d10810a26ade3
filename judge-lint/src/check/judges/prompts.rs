//! Puts the strings of a file together as its code does, and has the prompt reader read them.

use judge_order::{Field, Shape};

use super::{Evidence, Judge, Template, name_of};
use crate::check::flow::{self, Carried};
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr};
use crate::check::shapes::Origin;
use crate::check::syntax::{ExprKind, Op, Parent, Text};
use crate::prompt::{self, Setting, Spans};

/// Shorter than any text that names a verdict and its reasoning.
const MIN_BYTES: usize = 20;
/// Constants that splice each other can spell out a text of any size.
const MAX_PIECES: usize = 5000;

pub fn find(doc: Doc<'_>) -> Vec<Judge<'_>> {
    if !doc.file.may_hold_prompts() {
        return Vec::new();
    }
    doc.exprs().filter(|expr| starts_string(*expr)).filter_map(read).collect()
}

/// The pieces in `"\n".join([...])` or `[...].join("\n")`.
fn is_joined_list(list: Expr) -> bool {
    let is_join = |call: Expr| call.last_name().eq_ignore_ascii_case("join");
    let is_joined = |list: Expr| list.ancestors().skip(1).take(4).any(is_join);
    let is_joined_later = || match list.module()[list.id].parent {
        Parent::Write(write) => list.module().writes[write].var.is_some_and(|var| {
            list.module().var(var).uses.iter().take(64).any(|&user| is_joined(list.at(user)))
        }),
        _ => false,
    };
    matches!(list.kind(), ExprKind::List(_))
        && (list.key().is_none() && is_joined(list) || is_joined_later())
}

fn is_string(expr: Expr) -> bool {
    matches!(expr.kind(), ExprKind::Text(_) | ExprKind::Concat(_)) || is_joined_list(expr)
}

fn starts_string(expr: Expr) -> bool {
    let module = expr.module();
    match module[expr.id].parent {
        // A `StringBuilder` starts empty, and its first append stands for the whole.
        Parent::Write(write) if module.writes[write].op == Op::Append => {
            let writes = module.writes[write].var.into_iter().flat_map(|var| module.writes_of(var));
            let before =
                writes.take_while(|earlier| earlier.value != expr.id).take(MAX_PIECES).last();
            is_string(expr)
                && before.is_none_or(|before| {
                    before.op != Op::Append && !is_string(expr.at(before.value))
                        || !is_string(expr.at(before.value))
                })
        }
        Parent::Expr(parent) => is_string(expr) && !is_string(expr.at(parent)),
        _ => is_string(expr),
    }
}

/// The statements that add to a string, up to the one that replaces it.
fn appended(start: Expr<'_>) -> impl Iterator<Item = Expr<'_>> {
    let module = start.module();
    let first = match module[start.id].parent {
        Parent::Write(write) => Some(&module.writes[write]),
        _ => None,
    };
    let later = first.into_iter().flat_map(|first| module.writes_after(first));
    let added = later.take_while(move |write| {
        write.op == Op::Append && first.is_some_and(|first| first.path == write.path)
    });
    added.map(move |write| start.at(write.value))
}

struct Spelling {
    text: Text,
    pieces: usize,
}

impl Spelling {
    fn add(&mut self, piece: Expr) {
        self.pieces += 1;
        match piece.kind() {
            _ if self.pieces > MAX_PIECES => {}
            ExprKind::Text(text) => self.text.push(text, piece.span()),
            ExprKind::Concat(parts) => parts.iter().for_each(|&part| self.add(piece.at(part))),
            ExprKind::List(lines) => lines.iter().for_each(|&line| {
                self.add(piece.at(line));
                self.text.push_filler("\n");
            }),
            ExprKind::Name { var: Some(var), name, .. }
                if is_constant(name)
                    && let [only] = piece.module().var(*var).writes[..]
                    && let constant = piece.at(piece.module().writes[only].value)
                    && constant.text().is_some() =>
            {
                self.add(constant);
            }
            _ => {
                let name =
                    Some(piece.last_name()).filter(|name| !name.is_empty()).unwrap_or("value");
                self.text.push_hole(&format!("{{{name}}}"), piece.span());
            }
        }
    }
}

fn is_constant(name: &str) -> bool {
    !name.contains(char::is_lowercase)
}

/// The text that a string comes to, with what is spliced into it and appended to it.
pub fn spell(start: Expr) -> Text {
    let mut spelling = Spelling { text: Text::default(), pieces: 0 };
    spelling.add(start);
    for more in appended(start) {
        if is_joined_list(start) && !spelling.text.value.ends_with('\n') {
            spelling.text.push_filler("\n");
        }
        spelling.add(more);
    }
    spelling.text
}

/// Every name that the code gives the string: its keyword, the call around it, its variable.
fn names(start: Expr) -> String {
    let call = start.parent().filter(|parent| parent.is_call()).map(Expr::last_name);
    let key = start.ancestors().take(3).find_map(Expr::key);
    let holder =
        start.module().holder_name(start.id).filter(|_| !start.doc.file.language.is_data());
    let file = start
        .doc
        .file
        .language
        .is_data()
        .then(|| start.doc.file.stem().trim_start_matches("promptfoo"));
    [key, call, holder, file].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn read(start: Expr<'_>) -> Option<Judge<'_>> {
    let (doc, vocabulary) = (start.doc, &start.doc.project.config.vocabulary);
    if start.text().is_some_and(|text| text.len() < MIN_BYTES) && appended(start).next().is_none() {
        return None;
    }
    let text = spell(start);
    if text.value.len() < MIN_BYTES || !doc.project.skimmer.names_a_basis(&text.value) {
        return None;
    }
    let is_file = doc.file.language == Language::Text;
    let name = if is_file { doc.file.path.to_string_lossy().into_owned() } else { names(start) };
    let reaches = flow::follow(start, Carried::Prose).reaches;
    // A name such as `prompt` is for the reader to weigh; only a call shows that it is sent.
    let reach = reaches.into_iter().find(|reach| {
        matches!(reach.at.kind(), ExprKind::Call(..) | ExprKind::Map(..))
            && !doc.file.language.is_data()
    });
    let is_test = doc.is_test(start.span().start);
    let setting = Setting { name: &name, is_sent: reach.is_some() && !is_test, is_test, is_file };
    let mut templates = prompt::read(&text.value, &setting, vocabulary);
    if !doc.project.config.wants_advice() {
        templates.retain(|it| Shape::new(&it.fields, vocabulary).pairs().next().is_some());
    }
    let templates: Vec<_> = templates
        .into_iter()
        .map(|template| Template {
            form: Some(template.form),
            fields: placed(template.fields, &text, start),
        })
        .collect();
    let evidence = reach
        .map(Box::new)
        .map_or(Evidence::Itself("it is a prompt that spells out the reply"), Evidence::Reaches);
    (!templates.is_empty()).then(|| Judge {
        name: name_of(start),
        at: start,
        templates,
        evidence,
        sortings: Vec::new(),
        gemini: None,
    })
}

fn placed<'p>(fields: Vec<Field<Spans>>, text: &Text, start: Expr<'p>) -> Vec<Field<Origin<'p>>> {
    let source = start.doc.parsed.text();
    let place = |field: Field<Spans>| {
        let key = text.locate(&field.data.key, source);
        let origin = Origin { key, member: field.data.member, via: vec![start] };
        Field {
            description: field.description,
            optional: field.optional,
            mark: field.mark,
            children: placed(field.children, text, start),
            ..Field::with_data(field.name, field.kind, origin)
        }
    };
    fields.into_iter().map(place).collect()
}
