//! `profile`, `remix`, `drift`, `report` and `export`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde_json::json;

use super::console::Console;
use crate::check;
use crate::files::write::Target;
use crate::fleet::{self, Extract, Picks, TypedView};
use crate::job::{Job, Outcome, real};
use crate::model::{Result, RuleClass};
use crate::report::{drift, export, html, profile, remix};
use crate::text::counted;

#[derive(Args)]
#[command(after_help = "Examples:
  whyrule index ~/code             the repositories to compare with
  whyrule profile                  the files that this project sends at launch
  whyrule profile AGENTS.md        one file")]
pub struct Profile {
    /// An instruction file, or a project's folder
    #[arg(value_name = "FILE", default_value = ".")]
    path: PathBuf,
    /// Also list each rule, with its id and class; JSON always has them
    #[arg(long)]
    rules: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn profile(flags: Profile, job: &Job, console: &Console) -> Result<Outcome> {
    let found = fleet::profile(job, &flags.path)?;
    console.show(flags.json, &found, |found, screen| profile::text(found, flags.rules, screen))?;
    Ok(Outcome::Success)
}

#[derive(Args)]
#[command(after_help = "Exits with 1 if an agent would not load all of the AGENTS.md layout.

Examples:
  whyrule remix --class common                        a starter file for this project
  whyrule remix --class common,distinctive            with rarer rules too
  whyrule remix 3fa9c1d20b77 ../api/CLAUDE.md:12      by id, and by place
  whyrule remix --search \"force push\" --output git.md
  whyrule remix --from ../api --class distinctive --layout agents --output .")]
pub struct Remix {
    /// Rules, by the ids that `profile --rules` and `drift` show, or as FILE:LINE
    #[arg(value_name = "ID", value_delimiter = ',')]
    ids: Vec<String>,
    /// Pick the rules of this class: common, distinctive or very-specific; may be repeated. Without --from, they are fitted to this project
    #[arg(long, value_name = "CLASS", value_delimiter = ',', value_parser = class)]
    class: Vec<RuleClass>,
    /// Pick the rules that match these words; may be repeated
    #[arg(long, value_name = "TEXT")]
    search: Vec<String>,
    /// How many wordings each search may pick [default: 8]
    #[arg(long, value_name = "N", requires = "search")]
    limit: Option<usize>,
    /// Pick only from this file or folder; alone, pick all of it; may be repeated
    #[arg(long, value_name = "PATH")]
    from: Vec<PathBuf>,
    /// How to lay the result out
    #[arg(long, default_value = "file", requires_if("agents", "output"))]
    layout: Layout,
    /// The file to write, or the folder for `--layout agents` [default: standard output]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Replace the output if it exists, and add the import of AGENTS.md to a file that hides it
    #[arg(long, requires = "output")]
    force: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn class(name: &str) -> Result<RuleClass, &'static str> {
    let name = if name == "specific" { "very_specific".into() } else { name.replace('-', "_") };
    name.parse().map_err(|_| "choose common, distinctive or very-specific")
}

#[derive(Clone, Copy, ValueEnum)]
enum Layout {
    /// One Markdown file
    File,
    /// One AGENTS.md that every agent loads
    Agents,
}

pub fn remix(flags: Remix, job: &Job, console: &Console) -> Result<Outcome> {
    let Remix { ids, class: classes, search: searches, limit, from, .. } = flags;
    let picks = Picks { ids, classes, searches, limit, from };
    let file = flags.output.as_deref().map(|output| match flags.layout {
        Layout::File => output.into(),
        Layout::Agents => fleet::agents_file(output),
    });
    let mixed = fleet::remix(job, &picks, Path::new("."), file.as_deref())?;
    let mut layout = fleet::Layout::default();
    match (&flags.output, flags.layout) {
        (Some(folder), Layout::Agents) => {
            layout = fleet::lay_out(job, &mixed, folder, flags.force)?
        }
        (Some(file), Layout::File) => {
            mixed.write(file, flags.force)?;
            layout.written.push(real(file)?.to_string_lossy().into());
        }
        (None, _) => {}
    }
    let summary = remix::summary(&mixed, &layout, &console.screen);
    let mut json = json!(mixed);
    (json["written"], json["agents"]) = (json!(layout.written), json!(layout.agents));
    match flags.output {
        None if !flags.json => console.print_data(&mixed.markdown).map(|()| console.warn(&summary)),
        _ => console.show(flags.json, &json, |_, _| summary),
    }?;
    Ok(Outcome::failing_if(layout.agents.iter().any(|check| !check.loads)))
}

#[derive(Args)]
#[command(after_help = "Examples:
  whyrule drift                    across every indexed repository
  whyrule drift .                  only what has a copy here")]
pub struct Drift {
    /// Show only what has a copy at or under these paths
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How many files, and how many instructions, to show; JSON has them all
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn drift(flags: Drift, job: &Job, console: &Console) -> Result<Outcome> {
    let found = fleet::drift(job, &flags.paths, Some(Path::new(".")))?;
    console.show(flags.json, &found, |found, screen| drift::text(found, flags.limit, screen))?;
    Ok(Outcome::Success)
}

// What is passed around.
#[derive(Args)]
struct Contents {
    /// Folders to index first, and to keep to [default: the whole store as it stands]
    #[arg(value_name = "ROOT")]
    roots: Vec<PathBuf>,
    /// Keep user-level, local and outside files, and the events of conversations
    #[arg(long)]
    include_private: bool,
}

#[derive(Args)]
#[command(after_help = "Examples:
  whyrule report --output fleet.html            everything that is indexed
  whyrule report ~/work --output fleet.html     index ~/work, and show only that")]
pub struct Report {
    #[command(flatten)]
    contents: Contents,
    /// The HTML file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

pub fn report(flags: Report, job: &Job, console: &Console) -> Result<Outcome> {
    let extract = fleet::extract(job, &flags.contents.roots, flags.contents.include_private)?;
    let book = check::catalogue(job, Path::new("."))?;
    let file = Target::named(&flags.output)?.of_kind("a whyrule report", html::is_page)?;
    file.write_with(|out| html::page(&extract, book.all(), out))?;
    done(&extract, "a report", &flags.output, console)
}

#[derive(Args)]
#[command(after_help = "Examples:
  whyrule export --format parquet --output shards/laptop
  whyrule export . --format jsonl --output shard        index this repository, and export only that")]
pub struct Export {
    #[command(flatten)]
    contents: Contents,
    /// The files' format
    #[arg(long, value_enum, default_value = "parquet")]
    format: Format,
    /// The folder to write a file for each view into
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
}

#[derive(Clone, Copy, ValueEnum, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Format {
    Parquet,
    Jsonl,
}

pub fn export(flags: Export, job: &Job, console: &Console) -> Result<Outcome> {
    let extract = fleet::extract(job, &flags.contents.roots, flags.contents.include_private)?;
    let (views, mut rows) = (extract.views()?, 0);
    let target = |view: &TypedView| {
        let file = flags.output.join(&view.0).with_extension(flags.format.to_string());
        Target::named(&file)?.of_kind("a whyrule export", |start| export::is_export(&file, start))
    };
    // All are looked at first, so that a refusal leaves no mix of two exports.
    let files = views.iter().map(target).collect::<Result<Vec<_>>>()?;
    for (view, file) in views.iter().zip(files) {
        rows += file.write_with(|out| match flags.format {
            Format::Parquet => export::parquet(&extract, view, out),
            Format::Jsonl => export::jsonl(&extract, view, out),
        })?;
    }
    let what = format!("{} in {}", counted(rows, "row"), counted(views.len(), "view"));
    done(&extract, &what, &flags.output, console)
}

fn done(extract: &Extract, what: &str, output: &Path, console: &Console) -> Result<Outcome> {
    let repos = counted(extract.repo_count(), "repository");
    let privacy = if extract.is_private { "included" } else { "left out" };
    let output = console.screen.path(output);
    console.print(&format!(
        "Wrote {what} on {repos} to {output}. Personal files and conversations are {privacy}.\n"
    ))?;
    Ok(Outcome::Success)
}
