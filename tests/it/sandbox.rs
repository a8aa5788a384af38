//! A temporary folder with a home and a project in it, and the binary sealed inside.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_whyrule");

/// `root` holds `home`, `managed` and `repo`. Paths are relative to `repo`, where commands run.
pub struct Sandbox {
    pub root: PathBuf,
    _guard: tempfile::TempDir,
}

/// How a command ended.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    /// A sandbox whose `repo` is an empty folder without git.
    pub fn empty() -> Self {
        let guard = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(guard.path()).unwrap();
        for folder in ["home", "managed", "repo"] {
            fs::create_dir(root.join(folder)).unwrap();
        }
        Self { root, _guard: guard }
    }

    /// A sandbox whose `repo` is a repository with these files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::empty();
        fs::create_dir(sandbox.path(".git")).unwrap();
        for (path, text) in files {
            sandbox.write(path, text);
        }
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        path_clean::clean(self.root.join("repo").join(path))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.with_parents(path), content).unwrap();
        self
    }

    pub fn link(&self, path: &str, target: impl AsRef<Path>) -> &Self {
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, self.with_parents(path)).unwrap();
        #[cfg(windows)]
        std::os::windows::fs::symlink_file(target, self.with_parents(path)).unwrap();
        self
    }

    /// Removes whatever is at `path`, if anything.
    pub fn remove(&self, path: &str) -> &Self {
        let _ = fs::remove_file(self.path(path)).or_else(|_| fs::remove_dir_all(self.path(path)));
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn with_parents(&self, path: &str) -> PathBuf {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        self.path(path)
    }

    /// The binary with nothing of this machine's in its environment.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(arguments)
            .current_dir(self.path("."))
            .env_clear()
            .env("HOME", self.root.join("home"));
        command
            .env("WHYRULE_MANAGED_DIR", self.root.join("managed"))
            .env("PATH", Path::new(BINARY).parent().unwrap());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments), b"")
    }

    /// The command's answer with `--json`.
    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--json"]].concat()).json()
    }

    /// The findings of `rule` from `check`.
    pub fn findings(&self, rule: &str) -> Vec<Value> {
        let report = self.json(&["check"]);
        list(&report["findings"])
            .iter()
            .filter(|finding| finding["rule"] == rule)
            .cloned()
            .collect()
    }

    /// Each finding of `check` with these arguments, as `RULE severity path:line`.
    pub fn briefly(&self, arguments: &[&str]) -> Vec<String> {
        let brief = |finding: &Value| {
            format!(
                "{} {} {}:{}",
                text(&finding["rule"]),
                text(&finding["severity"]),
                self.relative(&finding["path"]),
                finding["line"]
            )
        };
        list(&self.json(&[&["check"], arguments].concat())["findings"]).iter().map(brief).collect()
    }

    /// An absolute path from JSON, relative to `repo`.
    pub fn relative(&self, path: &Value) -> String {
        pathdiff::diff_paths(text(path), self.path("."))
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/")
    }

    /// The library in the same environment.
    pub fn library(&self) -> whyrule::Whyrule {
        let environment = whyrule::Environment::isolated(&self.root.join("home"));
        whyrule::Whyrule::new(
            environment.with("WHYRULE_MANAGED_DIR", &self.root.join("managed").to_string_lossy()),
        )
    }

    /// The store's file.
    pub fn store(&self) -> PathBuf {
        whyrule::Environment::isolated(&self.root.join("home"))
            .data_folder()
            .unwrap()
            .join("whyrule/whyrule.db")
    }

    /// Whether any file of the store or its search index holds `word`.
    pub fn stored_anywhere(&self, word: &str) -> bool {
        let files = walkdir::WalkDir::new(self.store().parent().unwrap()).into_iter().flatten();
        files
            .filter_map(|file| fs::read(file.path()).ok())
            .any(|bytes| memchr::memmem::find(&bytes, word.as_bytes()).is_some())
    }

    /// Runs the hook for an event in `repo`, with the file that was edited, if any.
    pub fn hook(&self, event: &str, file: &str) -> Run {
        let input = serde_json::json!({ "file_path": self.path(file) });
        let payload = serde_json::json!({ "hook_event_name": event, "cwd": self.path("."), "tool_name": "Edit", "tool_input": input });
        Run::of(&mut self.command(&["hook"]), payload.to_string().as_bytes())
    }
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not a string: {value}"))
}
