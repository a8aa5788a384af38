//! `install`, and the flags of `hook`.

use std::path::PathBuf;

use clap::Args;

use super::console::Console;
use super::flags::named;
use crate::deliver;
use crate::install::{Feature, InstallScope, Installation, failure};
use crate::job::{Job, Outcome, Whyrule};
use crate::model::{Agent, DeliveryMode, FailOn, Result};
use crate::text::secrets::redact;
use crate::text::terminal::escape_lines;

#[derive(Args)]
#[command(after_help = "Examples:
  whyrule install                  tell Claude Code when it writes an instruction that is lost
  whyrule install --user           the same, for all your projects
  whyrule install --mcp            register the MCP server in .mcp.json
  whyrule install --deliver        hand Claude Code the rules that it would miss
  whyrule install --deliver --agent codex,gemini,pi
  whyrule install --uninstall      take the hooks out again")]
pub struct Install {
    /// Change your own settings, for every project
    #[arg(long, conflicts_with = "local")]
    user: bool,
    /// Change .claude/settings.local.json, which is not shared
    #[arg(long)]
    local: bool,
    /// Register the MCP server in the project's .mcp.json, in place of the hooks
    #[arg(long, conflicts_with_all = ["user", "local"])]
    mcp: bool,
    /// Set up only the hooks that hand an agent the instructions that it would miss
    #[arg(long, conflicts_with = "mcp")]
    deliver: bool,
    /// Set up only the hook that `whyrule enforce` needs
    #[arg(long, conflicts_with_all = ["mcp", "deliver"])]
    enforce: bool,
    /// For --deliver or --enforce: claude, codex, gemini or pi; may be repeated [default: claude]
    #[arg(long, value_name = "NAME", value_delimiter = ',', conflicts_with = "mcp")]
    #[arg(value_parser = named::<Agent>(), hide_possible_values = true)]
    agent: Vec<Agent>,
    /// The project's folder
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, default_value = ".", default_missing_value = ".")]
    project: PathBuf,
    /// Print the resulting settings and change nothing
    #[arg(long, group = "action")]
    print: bool,
    /// Say whether the hooks are installed, and why one last failed; exit with 1 if they are not
    #[arg(long, group = "action")]
    status: bool,
    /// Remove the hooks
    #[arg(long, group = "action")]
    uninstall: bool,
}

pub fn install(flags: Install, whyrule: &Whyrule, job: &Job, console: &Console) -> Result<Outcome> {
    let agents = if flags.agent.is_empty() { &[Agent::Claude] } else { &flags.agent[..] };
    // Other agents than Claude Code have nothing but delivery to look at or to remove.
    let is_implied =
        (flags.status || flags.uninstall) && agents.iter().any(|a| *a != Agent::Claude);
    let feature = match (flags.mcp, flags.deliver || is_implied) {
        _ if flags.enforce => Feature::Guards,
        (true, _) => Feature::Mcp,
        (_, true) => Feature::Delivery,
        _ => Feature::Checks,
    };
    let scope = match (flags.user, flags.local) {
        (true, _) => InstallScope::User,
        (_, true) => InstallScope::Local(flags.project.clone()),
        _ => InstallScope::Project(flags.project.clone()),
    };
    // All are read first, so that one which cannot be set up changes none.
    let found = agents.iter().map(|&agent| whyrule.installation(feature, agent, &scope));
    let found = found.collect::<Result<Vec<_>>>()?;
    for installation in &found {
        if flags.print {
            let text = redact(installation.planned()?.trim_start_matches('\u{FEFF}'));
            console.print_data(&(escape_lines(&text) + "\n"))?;
            continue;
        }
        for old in if flags.status { Vec::new() } else { installation.move_old_backups()? } {
            let old = console.screen.path(old);
            console.warn(&format!("Cleared away {old}; backups are in whyrule's data folder.\n"));
        }
        let message = act(&flags, installation, &console.screen.path(installation.path()))?;
        console.print(&format!("{}{}\n", message[..1].to_uppercase(), &message[1..]))?;
    }
    if flags.print || flags.uninstall {
        return Ok(Outcome::Success);
    }
    if feature == Feature::Delivery {
        console.print(&match deliver::delivery_mode(job, &flags.project)? {
            DeliveryMode::Off => "The delivery mode here is off, so nothing is delivered.\n".into(),
            DeliveryMode::Hybrid => String::new(),
            mode => format!("The delivery mode here is {mode}.\n"),
        })?;
    }
    if !flags.status {
        failure::clear(&job.environment);
        return Ok(Outcome::Success);
    }
    let installed = found.iter().find(|one| one.is_installed());
    if let Some(Err(fault)) = installed.map(Installation::planned) {
        console.print(&format!("But {}.\n", escape_lines(&fault.to_string())))?;
    }
    if let Some(failure) = failure::last(&job.environment).filter(|_| feature != Feature::Mcp) {
        let advice = "WHYRULE_LOG=debug logs more, and installing again clears this note.";
        console.print(&format!("A hook last failed on {}\n{advice}\n", escape_lines(&failure)))?;
    }
    Ok(Outcome::failing_if(!found.iter().all(Installation::is_installed)))
}

/// Does what the flags ask for, and says what came of it.
fn act(flags: &Install, found: &Installation, file: &str) -> Result<String> {
    let Installation { feature, agent, .. } = *found;
    let (what, is) = match feature {
        Feature::Checks => ("the hooks".into(), "are"),
        Feature::Delivery => (format!("delivery to {}", agent.title()), "is"),
        Feature::Guards => (format!("the guards' hook for {}", agent.title()), "is"),
        Feature::Mcp => ("the MCP server".into(), "is"),
    };
    let named = (agent != Agent::Claude).then(|| format!("--agent {agent}"));
    let scope = flags.user.then_some("--user").or(flags.local.then_some("--local"));
    let words = [Some("whyrule install"), feature.flag(), named.as_deref(), scope];
    let command = Vec::from_iter(words.into_iter().flatten()).join(" ");
    let done = if found.is_installed() { "upgraded" } else { "installed" };
    let next_step = match agent {
        _ if feature == Feature::Mcp => "Claude Code asks for your approval when it next starts.",
        Agent::Codex => {
            "Codex skips new or changed hooks without a word until you trust them, and any project that holds them: start it and type /hooks."
        }
        Agent::Gemini | Agent::Pi if !flags.user => {
            "That takes effect at the next start, once you trust the project there."
        }
        _ => "That takes effect at the next start.",
    };
    Ok(match (flags.status, flags.uninstall) {
        (true, _) if found.is_current() => format!("{what} {is} installed in {file}."),
        (true, _) if found.is_installed() => {
            format!(
                "{what} {is} installed in {file}, but not as this version would; run `{command}`."
            )
        }
        (true, _) => format!("{what} {is} not installed in {file}; run `{command}`."),
        (_, true) if found.uninstall()? => format!("removed {what} from {file}."),
        (_, true) => format!("{what} {is} not installed in {file}."),
        _ if found.install()? => format!("{done} {what} in {file}. {next_step}"),
        _ => format!("{what} {is} already installed in {file}."),
    })
}

#[derive(Args)]
#[command(after_help = "Reads the event as JSON from standard input. `whyrule install` sets it up.

Examples:
  whyrule hook < event.json                    see what the model would be told
  whyrule hook --fail-on note < event.json     tell it of notes too")]
pub struct Hook {
    /// The event, in place of the one that the payload names
    #[arg(long, value_name = "NAME")]
    pub event: Option<String>,
    /// The mildest severity worth telling the model
    #[arg(long, value_name = "SEVERITY", value_parser = named::<FailOn>())]
    pub fail_on: Option<FailOn>,
    /// Hand over the rules that the agent would miss, in place of reporting faults
    #[arg(long)]
    pub deliver: bool,
    /// Refuse a call that would break an enforced instruction, in place of reporting faults
    #[arg(long, conflicts_with = "deliver")]
    pub enforce: bool,
    /// The agent that calls
    #[arg(long, value_name = "NAME", default_value = "claude", value_parser = named::<Agent>())]
    pub agent: Agent,
}
