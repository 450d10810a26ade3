//! Runs the real binary in a scratch folder.

// Each test program uses its own share of this.
#![allow(dead_code)]

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

pub struct Project(TempDir);

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Project(tempfile::Builder::new().prefix("project").tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    /// A copy of a folder under `fixtures/`.
    pub fn fixture(name: &str) -> Self {
        let project = Project::new(&[]);
        project.copy(&repository().join("fixtures").join(name), Path::new(""));
        project
    }

    /// Copies a file or folder of the repository to the same place here.
    pub fn copy_in(&self, name: &str) {
        self.copy(&repository().join(name), Path::new(name));
    }

    fn copy(&self, from: &Path, to: &Path) {
        for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let inside = entry.path().strip_prefix(from).unwrap();
                let name: PathBuf = to.iter().chain(inside).collect();
                self.write(name, fs::read(entry.path()).unwrap());
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// `None` on a machine without Git, where the tests that need it pass.
    pub fn into_repository(self, options: &str) -> Option<Self> {
        Command::new("git").arg("--version").output().ok()?;
        self.git(&format!("init -q {options}"));
        Some(self)
    }

    pub fn git(&self, words: &str) {
        let mut command = Command::new("git");
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let ran = Ran::of(command.args(words.split_whitespace()).current_dir(self.path()));
        assert_eq!(ran.code, 0, "git {words}: {ran}");
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_judge-lint"));
        command.args(args).current_dir(self.path()).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).unwrap();
        file.rewind().unwrap();
        Ran::of(self.command(args).stdin(file))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let (stdout, stderr) = (text(output.stdout), text(output.stderr));
        let code = output.status.code().unwrap_or_else(|| panic!("killed by a signal: {stderr}"));
        Ran { code, stdout, stderr }
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON:\n{self}"))
    }
}

/// The form that snapshots hold.
impl std::fmt::Display for Ran {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit {}\n{}", self.code, self.stdout)?;
        if self.stderr.is_empty() { Ok(()) } else { write!(f, "--- stderr\n{}", self.stderr) }
    }
}
