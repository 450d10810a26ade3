//! Reads the items, and finds all that is wrong with them before the first call.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::arm::Arm;
use crate::output::excerpt;
use crate::trials::input::{self, Fields, Row, cell, field, required_cell};
use crate::trials::pair::Winner;

pub struct Item {
    pub id: String,
    pub fields: Fields,
}

pub fn read(path: &Path, arms: &[Arm]) -> Result<Vec<Item>> {
    let (mut items, mut lines) = (Vec::new(), HashMap::new());
    input::read_rows(path, &["id"], |Row { line, fields }| {
        let id = required_cell(&fields, "id")?.into_owned();
        let first = *lines.entry(id.clone()).or_insert(line);
        ensure!(first == line, "duplicate id `{}`, first used on line {first}", excerpt(&id, 60));
        let label = cell(&fields, "label")?;
        if arms[0].judges_pairs {
            check_pair(&fields, label.as_deref())?;
        }
        for arm in arms {
            let steps = arm.steps.iter().enumerate();
            for (step, _) in steps.filter(|(_, (_, sees))| !sees.has_records()) {
                arm.prompt(step, &fields, None, &[])?;
            }
        }
        items.push(Item { id, fields });
        Ok(())
    })?;
    Ok(items)
}

fn check_pair(fields: &Fields, label: Option<&str>) -> Result<()> {
    for name in ["answer_a", "answer_b"] {
        ensure!(field(fields, name).is_some(), "a pair needs `{name}`");
    }
    match label {
        Some(label) if !matches!(Winner::parse(label), Some(Winner::A | Winner::B)) => {
            bail!("a pair's `label` is A or B, not `{}`", excerpt(label, 40))
        }
        _ => Ok(()),
    }
}
