//! `check`, `list`, `commands`, `rules` and `trust`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{Args, ValueEnum};
use serde_json::json;

use super::console::Console;
use super::flags::{Projects, hiding};
use crate::check::fix::check_with_offers;
use crate::check::{self, Baseline, CheckOptions, CommandOptions, CommandStatus, Report};
use crate::deliver;
use crate::files::poll_interval;
use crate::job::{Job, Outcome, View, Whyrule, real};
use crate::model::{Error, Result};
use crate::project::{Change, Project};
use crate::report::{ci, commands, deliveries, findings, fixes, listing, rules, sarif};
use crate::text::counted;
use crate::text::terminal::escape;

#[derive(Args)]
#[command(after_help = "Exits with 0, with 1 for findings, or with 2 for misuse.

Examples:
  whyrule --fail-on warning        fail on warnings too
  whyrule CLAUDE.md                only what concerns this file
  whyrule --diff                   see the safe fixes; --fix applies them
  whyrule --write-baseline         accept today's findings, and fail only on new ones
  whyrule --watch                  check again as you edit
  whyrule --format github          annotate a pull request

Configuration, in .whyrule.toml at the project's root. Every key is optional:
  fail-on = \"warning\"              # error (the default), warning, note or never
  agents = [\"claude\", \"codex\"]     # or [\"all\"]
  exclude = [\"legacy/\"]            # no findings in these files
  include = [\"templates/\"]         # check these, although they look like fixtures
  overlap = 0.45                   # as --overlap
  [rules]
  WEIGHT001 = \"off\"                # off, note, warning or error

To silence one finding, write this on the line above it:
  <!-- whyrule-disable-next-line ENFORCE004 -- the first deploy creates it -->")]
pub struct Check {
    #[command(flatten)]
    pub projects: Projects,
    /// The output's format; `github` is annotations, and `gitlab` a Code Quality report
    #[arg(long, group = "output", value_enum, default_value = "text")]
    #[arg(default_value_ifs = [("json", "true", "json"), ("sarif", "true", "sarif")])]
    format: Format,
    /// Apply the fixes that cannot change the meaning, then report what is left
    #[arg(long, conflicts_with = "rev")]
    fix: bool,
    /// Print those fixes as a diff and change nothing; exit with 1 if there are any
    #[arg(long, conflicts_with_all = ["output", "write_baseline"])]
    diff: bool,
    /// The file of known findings [default: .whyrule-baseline.json in the project, if there]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Report the known findings too
    #[arg(long, conflicts_with_all = ["baseline", "write_baseline"])]
    no_baseline: bool,
    /// Record the present findings as known, so that only new ones fail
    #[arg(long, conflicts_with = "rev")]
    write_baseline: bool,
    /// Check again whenever a file changes, until interrupted
    #[arg(long, conflicts_with_all = ["fix", "diff", "write_baseline", "rev"])]
    watch: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
    Gitlab,
}

pub fn check(flags: Check, job: &Job, console: &Console) -> Result<Outcome> {
    let job = &flags.projects.job(job)?;
    let unnamed = if flags.no_baseline { Baseline::Ignored } else { Baseline::Project };
    let (mut runs, screen) = (flags.projects.runs(job)?, &console.screen);
    let (mut has_fixes, mut has_failed) = (false, false);
    for (view, options) in &mut runs {
        options.baseline = flags.baseline.clone().map_or(unnamed.clone(), Baseline::File);
        if flags.diff {
            let planned = check::fixes(job, view, options)?;
            has_fixes |= !planned.is_empty();
            console.print(&fixes::diff(&planned, screen))?;
        } else if flags.fix {
            for fix in check::fixes(job, view, options)? {
                let applied = fix.apply().map(|()| console.warn(&fixes::applied(&fix, screen)));
                has_failed |= applied.map_err(|error| console.fail(&error)).is_err();
            }
        }
        if flags.write_baseline {
            let (file, count) = check::write_baseline(job, view, options)?;
            let (count, file) = (counted(count, "finding"), screen.path(&file));
            console.print(&format!("Recorded {count} in {file}.\n"))?;
        }
        // The other formats are made to be uploaded.
        options.is_public = !matches!(flags.format, Format::Text | Format::Json);
    }
    if flags.diff || flags.write_baseline {
        console.warn(if flags.diff && !has_fixes { "Nothing to fix.\n" } else { "" });
        return Ok(Outcome::failing_if(has_fixes).or_misuse(has_failed));
    }
    let mut projects = open(job, &runs, flags.watch)?;
    let run = |projects: &mut [Project]| print(&merged(job, &runs, projects)?, &flags, console);
    if !flags.watch {
        return run(&mut projects).map(|outcome| outcome.or_misuse(has_failed));
    }
    loop {
        console.clear()?;
        // A configuration that is half typed is mended by the next change.
        run(&mut projects).unwrap_or_else(|error| console.fail(&error));
        console.warn(&(screen.problems(&job.take_problems()) + "Watching for changes.\n"));
        wait_for_change(&projects);
        projects.iter_mut().for_each(|project| _ = project.apply(Change::Disk));
    }
}

fn wait_for_change(projects: &[Project]) {
    loop {
        let started = Instant::now();
        if !projects.iter().all(|project| project.workspace.is_current()) {
            return;
        }
        std::thread::sleep(poll_interval(started.elapsed()));
    }
}

fn print(report: &Report, flags: &Check, console: &Console) -> Result<Outcome> {
    let screen = &console.screen;
    match flags.format {
        Format::Text => console.print(&findings::report(report, screen, flags.projects.explain)),
        Format::Json => console.print_json(&report),
        Format::Sarif => print_sarif(report, console),
        Format::Github => console.print_data(&ci::github(&report.findings, &report.root)),
        Format::Gitlab => console.print_json(&ci::gitlab(report, &report.root)),
    }?;
    // A policy that did not run must not pass for one that found nothing.
    Ok(Outcome::failing_if(report.failed).or_misuse(!report.broken_rules.is_empty()))
}

fn print_sarif(report: &Report, console: &Console) -> Result<()> {
    let rules = [Whyrule::rules(), &report.custom_rules].concat();
    console.print_json(&sarif::log(report, &rules, &report.root))
}

fn open(job: &Job, runs: &[(View, CheckOptions)], is_watched: bool) -> Result<Vec<Project>> {
    let open = |view: &View| Ok(check::analysis::project(job, &job.site(&view.start)?, is_watched));
    runs.iter().map(|(view, _)| open(view)).collect()
}

/// One report of all `runs`, of which there is at least one, each in its project.
fn merged(job: &Job, runs: &[(View, CheckOptions)], projects: &mut [Project]) -> Result<Report> {
    let mut check = |at: usize| check_with_offers(job, &mut projects[at], &runs[at].0, &runs[at].1);
    let mut merged = check(0)?;
    for report in (1..runs.len()).map(check) {
        let report = report?;
        // Several projects have no root in common, so their paths start where the user stands.
        if report.root != merged.root {
            merged.root = real(Path::new("."))?;
        }
        merged.merge(report);
    }
    Ok(merged)
}

#[derive(Args)]
#[command(mut_args(hiding(&["overlap", "disable", "fail_on", "explain", "sarif"])))]
#[command(after_help = "Examples:
  whyrule list                     what loads from here
  whyrule list packages/api        what loads for an agent started there")]
pub struct List {
    #[command(flatten)]
    projects: Projects,
    /// Show what `whyrule install --deliver` handed over in the last 20 conversations
    #[arg(long)]
    delivered: bool,
}

pub fn list(flags: List, job: &Job, console: &Console) -> Result<Outcome> {
    let job = &flags.projects.job(job)?;
    let mut runs = flags.projects.runs(job)?;
    runs.iter_mut().for_each(|(_, options)| options.is_public = flags.projects.sarif);
    let report = merged(job, &runs, &mut open(job, &runs, false)?)?;
    let delivered =
        runs.iter().flat_map(|(view, _)| deliver::deliveries(job, &view.start, &view.agents));
    let mut delivered: Vec<_> = delivered.flatten().collect();
    if !flags.delivered {
        let mut agents = std::collections::BTreeSet::new();
        delivered.retain(|conversation| agents.insert(conversation.agent));
    }
    let delivered_text = deliveries::text(&delivered, &console.screen);
    match flags.projects {
        Projects { json: true, .. } => console.print_json(&json!({ "version": report.version, "summary": report.summary, "launches": report.launches, "files": report.files, "delivered": delivered })),
        Projects { sarif: true, .. } => print_sarif(&report, console),
        _ if flags.delivered && delivered.is_empty() => console.print("No rule has been delivered in this project.\n"),
        _ if flags.delivered => console.print(delivered_text.trim_start()),
        _ => console.print(&(listing::files(&report, &console.screen) + &delivered_text)),
    }?;
    Ok(Outcome::Success)
}

#[derive(Args)]
#[command(mut_args(hiding(&["overlap", "disable", "fail_on", "explain", "sarif"])))]
#[command(after_help = "Nothing is run. Exits with 1 if a command is stale.

Examples:
  whyrule commands --exclude \"make deploy\"         leave out one command
  whyrule commands --strict --exclude git --exclude docs/")]
pub struct Commands {
    #[command(flatten)]
    projects: Projects,
    /// Exit with 1 for an unverifiable command too
    #[arg(long)]
    strict: bool,
    /// Leave out commands that start with these words, or stand in this file or folder; `*` matches
    /// any text; may be repeated
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
}

pub fn commands(flags: Commands, job: &Job, console: &Console) -> Result<Outcome> {
    if flags.projects.sarif {
        return Err(Error::Usage(
            "`commands` has no SARIF; `whyrule check --sarif` has the stale ones".into(),
        ));
    }
    let (job, mut listed) = (&flags.projects.job(job)?, Vec::new());
    for (view, check) in flags.projects.runs(job)? {
        let options = CommandOptions { only: check.only, exclude: flags.exclude.clone() };
        listed.extend(check::commands(job, &view, &options)?);
    }
    if flags.projects.json {
        console.print_json(&commands::data(&listed))?;
    } else {
        console.print(&commands::text(&listed, &console.screen))?;
    }
    let fails = |status| {
        status == CommandStatus::Stale || flags.strict && status == CommandStatus::Unverifiable
    };
    Ok(Outcome::failing_if(listed.iter().any(|command| fails(command.status))))
}

#[derive(Args)]
#[command(after_help = "Examples:
  whyrule rules                    every rule on a line
  whyrule rules IMPORT001          one rule, with an example and its SQL

A policy rule of your own is a .sql file with a header and one SELECT:
  -- id: ACME001
  -- severity: error
  -- summary: An instruction tells the agent to use yarn
  -- fix: Say pnpm.
  SELECT path, line, 'this names yarn' AS message
  FROM instructions WHERE text LIKE '%yarn%'

Try it with `whyrule --checks FILE`. Keep it in ~/.config/whyrule/checks/, or in a repository's
.whyrule/checks/, where it runs after `whyrule trust`. `whyrule sql --schema` describes the views.")]
pub struct Rules {
    /// A rule's id
    id: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print the manual of the built-in rules as Markdown
    #[arg(long, conflicts_with_all = ["id", "json"])]
    markdown: bool,
}

pub fn rules(flags: Rules, job: &Job, console: &Console) -> Result<Outcome> {
    if flags.markdown {
        console.print_data(&rules::markdown(Whyrule::rules()))?;
        return Ok(Outcome::Success);
    }
    let catalogue = check::catalogue(job, Path::new("."))?;
    console.warn(&console.screen.problems(&catalogue.faults));
    let all: Vec<_> = catalogue.all().cloned().collect();
    match &flags.id {
        Some(id) => console.show(flags.json, catalogue.find(id)?, rules::one),
        None => console.show(flags.json, &all[..], rules::catalogue),
    }?;
    Ok(Outcome::Success.or_misuse(flags.id.is_none() && !catalogue.faults.is_empty()))
}

#[derive(Args)]
#[command(after_help = "Examples:
  whyrule trust                    run this repository's .whyrule/checks from now on
  whyrule trust ~/work             those of every repository there
  whyrule trust --revoke ~/work    no longer")]
pub struct Trust {
    /// A repository, or a folder of them [default: the project around the working directory]
    folder: Option<PathBuf>,
    /// Take the trust back
    #[arg(long)]
    revoke: bool,
    /// Print the trusted folders
    #[arg(long, conflicts_with_all = ["folder", "revoke"])]
    list: bool,
}

pub fn trust(flags: Trust, whyrule: &Whyrule, console: &Console) -> Result<Outcome> {
    let name = |folder: PathBuf| escape(&folder.to_string_lossy()).into_owned();
    let folder = flags.folder.map_or_else(|| whyrule.project_root(Path::new(".")), Ok)?;
    console.print(&if flags.list {
        whyrule.trusted()?.into_iter().map(|folder| name(folder) + "\n").collect()
    } else if flags.revoke {
        let folder = name(whyrule.distrust(&folder)?);
        format!("Repositories' own rules no longer run in {folder}.\n")
    } else {
        format!("Repositories' own rules now run in {}.\n", name(whyrule.trust(&folder)?))
    })?;
    Ok(Outcome::Success)
}
