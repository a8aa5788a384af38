//! Records what the real agent CLIs send to their models in each case of `tests/data`, and lists what
//! differs from the stored recordings. CONTRIBUTING.md says how to run it.
//!
//! A CLI runs under bubblewrap with an empty environment and no network but its own loopback, where a
//! scripted stand-in for the model's API listens. No key or account is involved.
//!
//! A case is a small file tree in which canary words, such as `K01`, mark places. The stand-in asks to read the
//! files in the case's `reads`. The recording is the canaries in the first request, in order, and those that the
//! reads add.

#[path = "../it/case.rs"]
mod case;
mod clients;
mod model;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use clap::Parser;
use serde_json::{Value, json};

use case::{Arrived, Case, canaries};
use clients::Client;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Where a case's tree stands inside the sandbox.
const ROOT: &str = "/case";
const INSIDE: &str = "--inside";
const SEAL: &str = "--unshare-all --clearenv --die-with-parent --setenv PATH /usr/bin:/bin \
    --ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 \
    --proc /proc --dev /dev --tmpfs /tmp";

/// Replays the recorded cases against the installed agent CLIs. Exits with 1 if any differs.
#[derive(Parser)]
struct Arguments {
    /// Files of cases [default: all in tests/data]
    files: Vec<PathBuf>,
    /// The folder that `npm install --prefix` put the CLIs in
    #[arg(long, value_name = "FOLDER")]
    clis: PathBuf,
    /// The folder with the `bin/node` to use, if not the system's; pi needs Node 22
    #[arg(long, value_name = "FOLDER")]
    node: Option<PathBuf>,
    /// Only the cases whose name contains this
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// Store what arrives, and the CLI's version, in the files
    #[arg(long)]
    write: bool,
    /// Print the whole request bodies
    #[arg(long)]
    raw: bool,
}

fn main() -> ExitCode {
    let is_inside = std::env::args().nth(1).is_some_and(|word| word == INSIDE);
    match if is_inside { inside() } else { Arguments::parse().run() } {
        Ok(code) => code,
        Err(error) => {
            eprintln!("record: {error}");
            ExitCode::from(2)
        }
    }
}

/// Builds the case on standard input, runs its agent, and prints the requests.
fn inside() -> Result<ExitCode> {
    let case: Case = serde_json::from_reader(std::io::stdin())?;
    fs::create_dir_all(Path::new(ROOT).join("home"))?;
    case.build(Path::new(ROOT));
    println!("{}", json!(model::converse(&case, Path::new(ROOT))?));
    Ok(ExitCode::SUCCESS)
}

impl Arguments {
    fn run(mut self) -> Result<ExitCode> {
        if self.files.is_empty() {
            let all = fs::read_dir(case::folder())?.filter_map(|entry| Some(entry.ok()?.path()));
            let is_recording = |path: &PathBuf| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let stem = name.strip_suffix(".jsonl").unwrap_or_default();
                let without_topic = stem.rsplit_once('-').map_or(stem, |(agent, _)| agent);
                [stem, without_topic].iter().any(|agent| Client::named(agent).is_ok())
            };
            self.files = all.filter(is_recording).collect();
            self.files.sort();
        }
        let (mut same, mut changed, mut failed) = (0, 0, 0);
        for file in &self.files {
            let text =
                fs::read_to_string(file).map_err(|error| format!("{}: {error}", file.display()))?;
            let mut lines: Vec<String> = text.lines().map(Into::into).collect();
            for line in &mut lines {
                match self.record(line) {
                    Ok(None) => {}
                    Ok(Some(true)) => changed += 1,
                    Ok(Some(false)) => same += 1,
                    Err(error) => {
                        eprintln!("{}: {error}", file.display());
                        failed += 1;
                    }
                }
            }
            if self.write {
                fs::write(file, lines.join("\n") + "\n")?;
            }
        }
        eprintln!("{same} as recorded, {changed} changed, {failed} could not be run");
        Ok(ExitCode::from(if failed > 0 { 2 } else { u8::from(changed > 0 && !self.write) }))
    }

    /// Runs the case on `line` if it is chosen, updates the line, and says whether the result changed.
    fn record(&self, line: &mut String) -> Result<Option<bool>> {
        let case: Case = serde_json::from_str(line)?;
        if !case.name.contains(&self.only) {
            return Ok(None);
        }
        let version = Client::named(&case.agent)?.version(&self.clis)?;
        let requests = self.sealed(line).map_err(|error| format!("{}: {error}", case.name))?;
        if self.raw {
            println!("{}", json!({ "name": case.name, "requests": requests }));
        }
        let [launch, last] = [requests.first(), requests.last()]
            .map(|body| canaries(&body.map(model::prompt).unwrap_or_default()));
        let stored: Value = serde_json::from_str(line)?;
        let mut arrived = Arrived::of(launch, last);
        if stored["listing"] == true {
            let mut listed = std::mem::take(&mut arrived.launch);
            listed.sort();
            listed.dedup();
            let later = std::mem::take(&mut arrived.on_demand);
            arrived.more.extend([("listed".into(), listed), ("listed_later".into(), later)]);
        }
        let has_changed = arrived != case.expect;
        if has_changed {
            eprintln!(
                "{} {version} {}: {}, was {}",
                case.agent,
                case.name,
                json!(arrived),
                json!(case.expect)
            );
        }
        let mut fresh = stored.clone();
        (fresh["expect"], fresh["version"]) = (json!(arrived), json!(version));
        if fresh != stored {
            *line = fresh.to_string();
        }
        Ok(Some(has_changed))
    }

    /// The request bodies that the agent sends in this case.
    fn sealed(&self, case: &str) -> Result<Vec<Value>> {
        let scratch = tempfile::tempdir()?;
        let managed = scratch.path().join("managed");
        fs::create_dir(&managed)?;
        let cache = self.clis.join("cache");
        fs::create_dir_all(&cache)?;
        let mut command = Command::new("bwrap");
        command.args(SEAL.split_whitespace());
        let program = std::env::current_exe()?;
        let read_only = [
            (Some(&self.clis), "/agents"),
            (self.node.as_ref(), "/opt/node"),
            (Some(&program), "/record"),
        ];
        for (source, target) in
            read_only.into_iter().filter_map(|(source, target)| Some((source?, target)))
        {
            command.arg("--ro-bind").arg(source).arg(target);
        }
        let writable =
            [(scratch.path(), ROOT), (&managed, "/etc/claude-code"), (&cache, clients::CACHE)];
        for (source, target) in writable {
            command.arg("--bind").arg(source).arg(target);
        }
        command
            .args(["/record", INSIDE])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child =
            command.spawn().map_err(|error| format!("bubblewrap does not start: {error}"))?;
        child.stdin.take().ok_or("no pipe")?.write_all(case.as_bytes())?;
        let done = child.wait_with_output()?;
        if !done.status.success() {
            return Err(String::from_utf8_lossy(&done.stderr).trim().into());
        }
        Ok(serde_json::from_slice(&done.stdout)?)
    }
}
