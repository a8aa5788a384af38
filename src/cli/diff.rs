//! `diff`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::Console;
use super::flags::{agents, named};
use crate::diff::DiffOptions;
use crate::job::{Job, Outcome, View};
use crate::model::{Agent, FailOn, Result};
use crate::report::diff::{github, markdown, text};

#[derive(Args)]
#[command(
    after_help = "Exits with 0, with 1 if the change introduces findings, or with 2 for misuse.

Examples:
  whyrule diff                     what this branch does, uncommitted work included
  whyrule diff HEAD                only the uncommitted work
  whyrule diff v1.0 v2.0           between two commits
  whyrule diff develop...          since this branch left develop
  whyrule diff --format markdown   for a pull request's comment"
)]
pub struct Diff {
    /// The commit before the change, or a range [default: the merge base with the default branch]
    base: Option<String>,
    /// The commit after it [default: the work tree]
    head: Option<String>,
    /// The folder that the agent starts in
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    project: PathBuf,
    /// The agent to check for, or `all`; may be repeated [default: as for `check`, on either side]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = agents())]
    agent: Vec<Vec<Agent>>,
    /// Rules not to run, such as WEIGHT001,ENFORCE003
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    disable: Vec<String>,
    /// The mildest severity of an introduced finding at which to exit with 1 [default: error]
    #[arg(long, value_name = "SEVERITY", value_parser = named::<FailOn>())]
    fail_on: Option<FailOn>,
    /// List every changed instruction, and not just the first few of each file
    #[arg(long)]
    full: bool,
    /// The output's format; `github` is annotations, and `markdown` a pull request's comment
    #[arg(long, value_enum, default_value = "text", default_value_if("json", "true", "json"))]
    format: Format,
    /// Print JSON
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Accepted as for `check`; your own files are always left out
    #[arg(long, hide = true)]
    no_user: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Github,
    Markdown,
}

pub fn diff(flags: Diff, job: &Job, console: &Console) -> Result<Outcome> {
    let Diff { base, head, disable, fail_on, full, .. } = flags;
    let view = View { agents: flags.agent.concat(), ..View::of(flags.project) };
    let diff = crate::diff::diff(job, &view, &DiffOptions { base, head, disable, fail_on })?;
    match flags.format {
        Format::Text => console.print(&text(&diff, &console.screen, full)),
        Format::Json => console.print_json(&diff),
        Format::Github => console.print_data(&github(&diff)),
        Format::Markdown => console.print_data(&markdown(&diff, full)),
    }?;
    Ok(Outcome::failing_if(diff.failed).or_misuse(!diff.broken_rules.is_empty()))
}
