//! `context`.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::flags::{Revision, named};
use crate::agents::Situation;
use crate::job::{Job, Outcome};
use crate::model::{Agent, Result};
use crate::privacy::Audience;
use crate::report::listing;

#[derive(Args)]
#[command(after_help = "Examples:
  whyrule context                      the text sent at launch
  whyrule context --for src/api.ts     and what reading this file adds
  whyrule context --skill deploy       and what invoking this skill adds
  whyrule context --subagent Explore   what this subagent starts with")]
pub struct Context {
    /// A file that the model reads, relative to the start folder; may be repeated
    #[arg(long = "for", value_name = "FILE")]
    reads: Vec<PathBuf>,
    /// A skill or command that the model invokes after the reads
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    skill: Option<String>,
    /// Show what this subagent gets, in place of the main conversation
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    subagent: Option<String>,
    /// Show what is left of all that after a compaction
    #[arg(long)]
    compacted: bool,
    /// The model, on which Claude Code's budget for skills depends [default: as in its settings]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The folder that the agent starts in
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    project: PathBuf,
    #[command(flatten)]
    revision: Revision,
    /// The agent whose context to print
    #[arg(long, value_name = "NAME", default_value = "claude", value_parser = named::<Agent>())]
    agent: Agent,
    /// Leave out your own files, such as ~/.claude/CLAUDE.md
    #[arg(long)]
    no_user: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn context(flags: Context, job: &Job, console: &Console) -> Result<Outcome> {
    let job = &flags.revision.job(job, &flags.project, &[])?;
    let audience = if flags.no_user { Audience::Public } else { job.audience };
    let Context { reads, skill, subagent, compacted, model, .. } = flags;
    let situation = Situation { reads, skill, subagent, compacted, model };
    let sent = crate::context::context(job, &flags.project, flags.agent, &situation, audience)?;
    console.show(flags.json, &sent, listing::context)?;
    Ok(Outcome::Success)
}
