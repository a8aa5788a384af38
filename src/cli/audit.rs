//! `audit` and `enforce`.

use std::path::Path;

use clap::Args;

use super::console::Console;
use super::flags::{Repository, named};
use crate::audit::{self, AuditOptions};
use crate::enforce::Guards;
use crate::job::{Job, Outcome, Whyrule, real};
use crate::model::{Agent, Error, Place, Result};
use crate::report;

#[derive(Args)]
#[command(after_help = "Examples:
  whyrule audit                       which instructions were kept, and which were broken
  whyrule audit --since 2027-01-01    only from that day on
  whyrule audit --all                 with every break, and every instruction that was checked")]
pub struct Audit {
    /// Count only the calls from this day on
    #[arg(long, value_name = "YYYY-MM-DD")]
    since: Option<String>,
    /// Show every break, and every instruction that was checked
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    repository: Repository,
}

pub fn audit(flags: Audit, job: &Job, console: &Console) -> Result<Outcome> {
    let found = audit::audit(job, &flags.repository.project, &AuditOptions { since: flags.since })?;
    console.show(flags.repository.json, &found, |found, screen| {
        report::audit::audit(found, flags.all, screen)
    })?;
    Ok(Outcome::Success)
}

#[derive(Args)]
#[command(
    after_help = "A guard stops slips. It is no sandbox: a call that is spelt another way can pass it.

Examples:
  whyrule enforce CLAUDE.md:12 --dry-run    what it would have refused in your conversations
  whyrule enforce CLAUDE.md:12              refuse each call that would break that instruction
  whyrule enforce --list                    the guards; exits with 1 if one has lost its instruction
  whyrule enforce CLAUDE.md:12 --remove     stop enforcing it
  whyrule enforce --remove                  drop the guards that have lost their instructions"
)]
pub struct Enforce {
    /// The instruction
    #[arg(value_name = "FILE:LINE", required_unless_present_any = ["list", "remove"], conflicts_with = "list")]
    place: Option<String>,
    /// Show what it would have refused in past conversations, and change nothing
    #[arg(long, group = "action")]
    dry_run: bool,
    /// Show the guards
    #[arg(long, group = "action")]
    list: bool,
    /// Remove its guard
    #[arg(long, group = "action")]
    remove: bool,
    /// The agents to set up the hook in: claude, codex or gemini [default: those that the project has instructions for]
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with = "action")]
    #[arg(value_parser = named::<Agent>(), hide_possible_values = true)]
    agent: Vec<Agent>,
    #[command(flatten)]
    repository: Repository,
}

pub fn enforce(flags: Enforce, whyrule: &Whyrule, job: &Job, console: &Console) -> Result<Outcome> {
    let Repository { project, json } = &flags.repository;
    let place = flags.place.as_deref().map(|text| place(text, project)).transpose()?;
    let guards = Guards::of(job, project, place.as_ref())?;
    match &place {
        _ if flags.remove => {
            console.show(*json, &guards.remove(place.as_ref())?[..], report::audit::removed)?
        }
        Some(place) if flags.dry_run => {
            console.show(*json, &guards.dry_run(job, place)?, report::audit::dry_run)?
        }
        Some(place) => console.show(
            *json,
            &guards.add(whyrule, place, &flags.agent)?,
            report::audit::enforced,
        )?,
        None => {
            let (all, without) = (guards.list(), guards.unhooked(whyrule));
            console.show(*json, &all[..], |all, screen| {
                report::audit::guards(all, &without, screen)
            })?;
            return Ok(Outcome::failing_if(all.iter().any(|guard| guard.line.is_none())));
        }
    }
    Ok(Outcome::Success)
}

fn place(text: &str, project: &Path) -> Result<Place> {
    let split = text.rsplit_once(':').and_then(|(path, line)| Some((path, line.parse().ok()?)));
    let (path, line) = split.ok_or_else(|| {
        Error::Usage(format!("`{text}` names no line; write FILE:LINE, as in CLAUDE.md:12"))
    })?;
    Ok(Place { path: real(&project.join(path))?, line })
}
