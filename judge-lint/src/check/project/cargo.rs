//! Whether a crate's build keeps JSON keys in order, read from its manifests without running cargo.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use toml::{Table, Value};

use super::{Doc, Project};

pub const FEATURE: &str = "preserve_order";
/// Crates that are known to turn the feature on, for when there is no lock file to show it.
const ENABLERS: &[&str] = &["genai", "ollama-rs"];

#[derive(Default)]
pub struct Manifests(Mutex<FxHashMap<PathBuf, Option<Arc<Build>>>>);

pub struct Build {
    pub manifest: PathBuf,
    pub serde_json: Feature,
    /// schemars 0.8 has a map and a feature of its own; version 1 uses serde_json's.
    pub old_schemars: Option<Feature>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    On,
    /// Something other than the crate's own dependencies turns it on.
    Accident,
    Off,
}

impl Doc<'_> {
    /// The build of the crate that this file belongs to, if a manifest shows one.
    pub fn build(self) -> Option<Arc<Build>> {
        let folder = self.file.absolute.parent()?;
        let mut known = self.project.manifests.0.lock().expect("reading a manifest does not panic");
        known
            .entry(folder.to_owned())
            .or_insert_with(|| read(self.project, folder).map(Arc::new))
            .clone()
    }
}

fn read(project: &Project, folder: &Path) -> Option<Build> {
    let load = |path: PathBuf| Some((project.text(&path)?.parse::<Table>().ok()?, path));
    let nearest = |name: &str, key: &str| {
        folder
            .ancestors()
            .filter_map(|outer| load(outer.join(name)))
            .find(|(table, _)| table.contains_key(key))
    };
    let (package, manifest) = nearest("Cargo.toml", "package")?;
    let (workspace, _) = nearest("Cargo.toml", "workspace").unwrap_or_default();
    let (lock, _) = nearest("Cargo.lock", "package").unwrap_or_default();
    let crates = Crates { package: &package, workspace: workspace.get("workspace"), lock: &lock };

    let versions = crates
        .entries("dependencies", "schemars")
        .filter_map(|entry| entry.get("version").unwrap_or(entry).as_str());
    let is_old = versions
        .map(|version| version.trim_start_matches(['^', '=', '~', ' ']))
        .any(|version| version.starts_with("0.8"));
    let turns_on = |kind| {
        crates.enables(kind, "serde_json")
            || crates.entries(kind, "judge-derive").next().is_some()
            || !is_old && crates.enables(kind, "schemars")
    };
    let is_pulled_in =
        || ENABLERS.iter().any(|name| crates.entries("dependencies", name).next().is_some());
    let state = |name, turns_on: &dyn Fn(&'static str) -> bool, is_pulled_in: bool| match turns_on(
        "dependencies",
    ) {
        true => Feature::On,
        false
            if is_pulled_in
                || crates.locks_indexmap(name)
                    && !turns_on("dev-dependencies")
                    && !turns_on("build-dependencies") =>
        {
            Feature::Accident
        }
        false => Feature::Off,
    };
    Some(Build {
        manifest,
        serde_json: state("serde_json", &turns_on, is_pulled_in()),
        old_schemars: is_old
            .then(|| state("schemars", &|kind| crates.enables(kind, "schemars"), false)),
    })
}

struct Crates<'a> {
    package: &'a Table,
    workspace: Option<&'a Value>,
    lock: &'a Table,
}

fn lists(list: Option<&Value>, is_it: impl Fn(&str) -> bool) -> bool {
    list.and_then(Value::as_array)
        .is_some_and(|items| items.iter().filter_map(Value::as_str).any(is_it))
}

impl Crates<'_> {
    /// The crate's own entry for a dependency, and the workspace's if it inherits that.
    fn entries(&self, kind: &str, name: &str) -> impl Iterator<Item = &Value> {
        let own = self.package.get(kind).and_then(Value::as_table).into_iter().flatten();
        own.flat_map(move |(key, entry)| {
            let inherited =
                entry.get("workspace").and_then(|_| self.workspace?.get("dependencies")?.get(key));
            let package =
                inherited.unwrap_or(entry).get("package").and_then(Value::as_str).unwrap_or(key);
            [Some(entry), inherited].into_iter().flatten().filter(move |_| package == name)
        })
    }

    fn enables(&self, kind: &str, name: &str) -> bool {
        self.entries(kind, name)
            .any(|entry| lists(entry.get("features"), |feature| feature == FEATURE))
            || kind == "dependencies"
                && self.feature_enables("default", &format!("{name}/{FEATURE}"), 8)
    }

    fn feature_enables(&self, feature: &str, wanted: &str, depth: usize) -> bool {
        let items = self.package.get("features").and_then(|features| features.get(feature));
        depth > 0
            && lists(items, |item| item == wanted || self.feature_enables(item, wanted, depth - 1))
    }

    fn locks_indexmap(&self, name: &str) -> bool {
        let mut packages = self.lock.get("package").and_then(Value::as_array).into_iter().flatten();
        packages.any(|package| {
            package.get("name").and_then(Value::as_str) == Some(name)
                && lists(package.get("dependencies"), |dependency| {
                    dependency.split(' ').next() == Some("indexmap")
                })
        })
    }
}
