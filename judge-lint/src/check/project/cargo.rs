//! Whether a crate's build keeps JSON keys in order, read from its manifests without running cargo.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use toml::{Table, Value};

use super::{Doc, Project, locked};
use crate::check::files::File;

pub const FEATURE: &str = "preserve_order";
/// Crates that turn the feature on so that their users' schemas keep their order.
const ENABLERS: &[&str] = &["judge-derive", "dspy-rs", "genai", "ollama-rs"];
const NORMAL: &str = "dependencies";
const DEV: &str = "dev-dependencies";

/// The name by which other crates use a crate, and its folder.
type CrateName = Arc<(String, PathBuf)>;

/// The manifests and lock files read so far; `None` where there is none that parses.
#[derive(Default)]
pub struct Manifests {
    tables: Mutex<FxHashMap<PathBuf, Option<Arc<Table>>>>,
    /// By a file's position.
    crates: Mutex<FxHashMap<usize, Option<CrateName>>>,
}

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
    pub fn build(self) -> Option<Build> {
        let own = Crate::around(self.project, self.file.absolute.parent()?)?;
        let is_dev = ["tests", "examples", "benches"]
            .iter()
            .any(|folder| self.file.absolute.starts_with(own.manifest.with_file_name(folder)));
        Some(Build {
            serde_json: own.feature("serde_json", is_dev),
            old_schemars: own.has_old_schemars().then(|| own.feature("schemars", is_dev)),
            manifest: own.manifest,
        })
    }
}

impl Project {
    pub fn crate_of(&self, file: &File) -> Option<CrateName> {
        let find = || {
            let (manifest, mut path) =
                self.nearest_table(file.absolute.parent()?, "Cargo.toml", "package")?;
            let named = |section| manifest.get(section)?.get("name")?.as_str();
            path.pop();
            Some(Arc::new((named("lib").or(named("package"))?.replace('-', "_"), path)))
        };
        locked(&self.memo.manifests.crates).entry(self.position(file)).or_insert_with(find).clone()
    }

    /// The nearest file of this name, in or above a folder, that has `key`.
    fn nearest_table(&self, folder: &Path, name: &str, key: &str) -> Option<(Arc<Table>, PathBuf)> {
        let mut known = locked(&self.memo.manifests.tables);
        folder.ancestors().map(|outer| outer.join(name)).find_map(|path| {
            let read = || Some(Arc::new(self.text(&path)?.parse().ok()?));
            let table = known.entry(path.clone()).or_insert_with(read).clone()?;
            table.contains_key(key).then_some((table, path))
        })
    }
}

struct Crate<'p> {
    project: &'p Project,
    manifest: PathBuf,
    package: Arc<Table>,
    workspace: Option<(Arc<Table>, PathBuf)>,
    lock: Option<Arc<Table>>,
}

fn lists(list: Option<&Value>, is_it: impl Fn(&str) -> bool) -> bool {
    list.and_then(Value::as_array)
        .is_some_and(|items| items.iter().filter_map(Value::as_str).any(is_it))
}

fn asks_for_feature(entry: &Value) -> bool {
    lists(entry.get("features"), |feature| feature == FEATURE)
}

impl<'p> Crate<'p> {
    fn around(project: &'p Project, folder: &Path) -> Option<Self> {
        let (package, manifest) = project.nearest_table(folder, "Cargo.toml", "package")?;
        let workspace = project.nearest_table(folder, "Cargo.toml", "workspace");
        let lock = project.nearest_table(folder, "Cargo.lock", "package").map(|found| found.0);
        Some(Crate { project, manifest, package, workspace, lock })
    }

    /// `is_dev` says that the code is built with the dev-dependencies.
    fn feature(&self, name: &str, is_dev: bool) -> Feature {
        let is_for_tools = self.enables(DEV, name) || self.enables("build-dependencies", name);
        if self.enables(NORMAL, name) || is_dev && self.enables(DEV, name) {
            Feature::On
        } else if self.is_enabled_for_a_target(name)
            || self.path_dependencies().any(|other| other.enables(NORMAL, name))
            || is_for_tools && self.has_first_resolver()
            || !is_for_tools && self.locks_indexmap(name) == Some(true)
        {
            Feature::Accident
        } else {
            Feature::Off
        }
    }

    fn enables(&self, kind: &str, name: &str) -> bool {
        let is_forwarded = || {
            // Old releases of the SDKs did not, which only the lock file shows.
            let is_enabler = |enabler: &&str| {
                self.entries(kind, enabler).next().is_some()
                    && (*enabler == ENABLERS[0] || self.locks_indexmap(name) != Some(false))
            };
            ENABLERS.iter().any(is_enabler)
                || !self.has_old_schemars() && self.enables(kind, "schemars")
        };
        self.entries(kind, name).any(asks_for_feature)
            || kind == NORMAL && self.feature_enables("default", &format!("{name}/{FEATURE}"), 8)
            || name == "serde_json" && is_forwarded()
    }

    fn feature_enables(&self, feature: &str, wanted: &str, depth: usize) -> bool {
        let items = self.package.get("features").and_then(|features| features.get(feature));
        let does = |item: &str| {
            item.replace('?', "") == wanted || self.feature_enables(item, wanted, depth - 1)
        };
        depth > 0 && lists(items, does)
    }

    fn is_enabled_for_a_target(&self, name: &str) -> bool {
        let targets = self.package.get("target").and_then(Value::as_table).into_iter().flatten();
        targets.filter_map(|(_, target)| target.get(NORMAL)?.get(name)).any(asks_for_feature)
    }

    /// It shares the features of dev- and build-dependencies with the shipped build.
    fn has_first_resolver(&self) -> bool {
        let root = self.workspace.as_ref().map_or(&self.package, |found| &found.0);
        let setting = |section, key| root.get(section)?.get(key);
        match setting("workspace", "resolver").or(setting("package", "resolver")) {
            Some(resolver) => resolver.as_str() == Some("1"),
            None => setting("package", "edition")
                .is_none_or(|edition| matches!(edition.as_str(), Some("2015" | "2018"))),
        }
    }

    fn inherited(&self, key: &str, entry: &Value) -> Option<&Value> {
        entry.get("workspace")?;
        self.workspace.as_ref()?.0.get("workspace")?.get(NORMAL)?.get(key)
    }

    fn dependencies(&self, kind: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.package.get(kind).and_then(Value::as_table).into_iter().flatten()
    }

    /// The crate's own entry for a dependency, and the workspace's if it inherits that.
    fn entries(&self, kind: &str, name: &str) -> impl Iterator<Item = &Value> {
        self.dependencies(kind).flat_map(move |(key, entry)| {
            let inherited = self.inherited(key, entry);
            let package =
                inherited.unwrap_or(entry).get("package").and_then(Value::as_str).unwrap_or(key);
            [Some(entry), inherited].into_iter().flatten().filter(move |_| package == name)
        })
    }

    fn path_dependencies(&self) -> impl Iterator<Item = Crate<'p>> {
        self.dependencies(NORMAL).filter_map(|(key, entry)| {
            let (entry, from) = match self.inherited(key, entry) {
                Some(inherited) => (inherited, &self.workspace.as_ref()?.1),
                None => (entry, &self.manifest),
            };
            Crate::around(self.project, &from.parent()?.join(entry.get("path")?.as_str()?))
        })
    }

    fn locked(&self, name: &str) -> impl Iterator<Item = &Value> {
        let packages =
            self.lock.iter().filter_map(|lock| lock.get("package")?.as_array()).flatten();
        packages.filter(move |package| package.get("name").and_then(Value::as_str) == Some(name))
    }

    /// `None` if no lock file lists the crate.
    fn locks_indexmap(&self, name: &str) -> Option<bool> {
        let needs_it = |package: &Value| {
            lists(package.get(NORMAL), |dependency| {
                dependency.split(' ').next() == Some("indexmap")
            })
        };
        self.locked(name).map(needs_it).reduce(|a, b| a || b)
    }

    /// A crate that takes schemars from an SDK has the version only in its lock file.
    fn has_old_schemars(&self) -> bool {
        let entries = self.entries(NORMAL, "schemars").chain(self.entries(DEV, "schemars"));
        let mut versions = entries
            .chain(self.locked("schemars").last())
            .filter_map(|entry| entry.get("version").unwrap_or(entry).as_str());
        let version = versions.find(|version| *version != "*").unwrap_or_default();
        ["0.6", "0.7", "0.8"]
            .iter()
            .any(|old| version.trim_start_matches(['^', '=', '~', ' ']).starts_with(old))
    }
}
