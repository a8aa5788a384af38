//! `why` and `constraints`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::console::Console;
use super::flags::{Projects, Repository, hiding};
use crate::job::{Job, Outcome};
use crate::model::{Error, Result};
use crate::report;
use crate::why::{self, Answer, WhyOptions};

#[derive(Args)]
#[command(mut_args(hiding(&["overlap", "disable", "fail_on", "sarif"])))]
#[command(
    after_help = "Exits with 2 if nothing surely matches. A source file as the PATH means --for.

Examples:
  whyrule why \"alwys use pnpm\"     typos and loose wording are fine
  whyrule why \"no any\" --for a.ts  did the agent have it while working on that file?
  whyrule why refresh              the reasons behind a function, after `whyrule ingest`
  whyrule why app/tokens.py:42     the same, starting with the commit that wrote this line
  whyrule why \"use pnpm\" --all     which indexed repositories have that rule, and which lack it?"
)]
pub struct Why {
    /// Some words of an instruction, in quotes; a function's name; or FILE:LINE of source code
    #[arg(allow_hyphen_values = true)]
    text: String,
    #[command(flatten)]
    projects: Projects,
    /// A file that the agent works on, relative to the start folder; may be repeated
    #[arg(long = "for", value_name = "FILE")]
    reads: Vec<PathBuf>,
    /// Search every indexed repository, and list those that have the rule and those that lack it
    #[arg(long, conflicts_with = "rev")]
    all: bool,
    /// How many different wordings to find [default: 8]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

pub fn why(flags: Why, job: &Job, console: &Console) -> Result<Outcome> {
    let Why { text, projects, reads, all, limit } = flags;
    if projects.paths.iter().any(|path| is_word(path)) {
        let words: Vec<_> = projects.paths.iter().map(|path| path.to_string_lossy()).collect();
        let rest = words.join(" ");
        return Err(Error::Usage(format!(
            "`{rest}` is no path; put several words in quotes: whyrule why \"{text} {rest}\""
        )));
    }
    let job = &if all { job.clone() } else { projects.job(job)? };
    let mut answer = Answer::default();
    for (view, check) in projects.runs(job)? {
        let options = WhyOptions { all, limit, reads: reads.clone(), check };
        answer.merge(why::why(job, &text, &view, &options)?);
    }
    console.show(projects.json, &answer, |answer, screen| {
        report::why::answer(answer, &text, screen, projects.explain)
    })?;
    Ok(Outcome::Success.or_misuse(!answer.is_sure()))
}

/// Whether `path` is rather part of a sentence that lacks its quotes.
fn is_word(path: &Path) -> bool {
    path.iter().count() == 1 && path.extension().is_none() && path.symlink_metadata().is_err()
}

#[derive(Args)]
#[command(after_help = "Examples:
  whyrule constraints              every standing order, marked if no instruction file has it
  whyrule constraints refresh      those about one function")]
pub struct Constraints {
    /// Only the orders about this function, method or type
    name: Option<String>,
    #[command(flatten)]
    repository: Repository,
}

pub fn constraints(flags: Constraints, job: &Job, console: &Console) -> Result<Outcome> {
    let found = why::constraints(job, &flags.repository.project, flags.name.as_deref())?;
    console.show(flags.repository.json, &found, report::history::constraints)?;
    Ok(Outcome::Success)
}
