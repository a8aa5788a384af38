//! The command line: flags in, a report and an outcome out. Each file here is named after the
//! feature whose commands it holds.

mod audit;
mod check;
mod console;
mod context;
mod diff;
mod flags;
mod fleet;
mod help;
mod history;
mod index;
mod install;
mod why;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use console::Console;

use crate::files::Environment;
use crate::install::failure;
pub use crate::job::Outcome;
use crate::job::Whyrule;
use crate::model::Error;
use crate::text::secrets::redact;

/// Find out why a coding agent ignored an instruction
#[derive(Parser)]
#[command(
    name = "whyrule",
    bin_name = "whyrule",
    version,
    max_term_width = 100,
    override_usage = "whyrule [COMMAND] [OPTIONS]",
    after_help = "Examples:
  whyrule                          check this project
  whyrule why \"always use pnpm\"    find an instruction, and see whether it arrives
  whyrule index ~/code             index every repository there

More help:
  whyrule COMMAND --help           a command's flags and examples
  whyrule check --help             the format of .whyrule.toml, the configuration
  whyrule rules --help             the format of a policy rule of your own"
)]
struct Arguments {
    /// The index database [default: $WHYRULE_DB, else in your data folder]
    #[arg(long, global = true, value_name = "FILE", display_order = 900)]
    db: Option<PathBuf>,
    /// Run your own rules too: a .sql file, or a folder of them; may be repeated
    #[arg(long, global = true, value_name = "PATH", display_order = 901)]
    checks: Vec<PathBuf>,
    /// Run repositories' own rules in .whyrule/checks, this once
    #[arg(long, global = true, overrides_with = "trust_checks", display_order = 902)]
    trust_checks: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Report lost, stale and contradicted instructions (the default)
    Check(check::Check),
    /// Show which files load, in order, and why the others do not
    List(check::List),
    /// Print the exact text that reaches the model
    Context(context::Context),
    /// Diagnose one instruction, or give the reasons behind a function
    Why(why::Why),
    /// Show what a branch changes in what each agent is told
    Diff(diff::Diff),
    /// Show which instructions your agent broke, and why
    Audit(audit::Audit),
    /// Refuse the tool calls that would break an instruction
    Enforce(audit::Enforce),
    /// Index every repository under some folders
    Index(index::Index),
    /// Query the index with read-only SQL
    Sql(index::Sql),
    /// Compare a file's instructions with those of other repositories
    Profile(fleet::Profile),
    /// Gather instructions from indexed repositories into one file
    Remix(fleet::Remix),
    /// Show copied instructions that now differ between repositories
    Drift(fleet::Drift),
    /// List whyrule's rules, or explain one
    Rules(check::Rules),
    /// List the commands in the instructions, and whether each exists
    Commands(check::Commands),
    /// Read the reasons in commits and in your conversations
    Ingest(index::Ingest),
    /// Show each version of a function, through renames and moves
    History(history::History),
    /// List the standing orders given in conversations and commits
    Constraints(why::Constraints),
    /// Pass the reasons from your conversations on to your teammates
    Share(history::Share),
    /// Serve an agent read-only tools over MCP
    Mcp(Mcp),
    /// Check instructions as you type, as a language server
    #[command(after_help = "Speaks the Language Server Protocol on standard input and output.

Examples:
  whyrule lsp                      the command to give your editor for Markdown files")]
    Lsp {
        /// Some editors pass this; there is no other way to connect
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Write one HTML page on every indexed repository
    Report(fleet::Report),
    /// Write the index as Parquet or JSON Lines files
    Export(fleet::Export),
    /// Let a repository's own rules in .whyrule/checks run
    Trust(check::Trust),
    /// Set up whyrule's hooks or MCP server in an agent, or remove them
    Install(install::Install),
    /// Answer one of an agent's events; the installed hooks run this
    Hook(install::Hook),
    /// Print a shell's completion script
    #[command(after_help = "Examples:
  whyrule completions bash > ~/.local/share/bash-completion/completions/whyrule
  whyrule completions fish > ~/.config/fish/completions/whyrule.fish")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the man pages
    #[command(after_help = "Examples:
  whyrule man ~/.local/share/man/man1     then read them with `man whyrule`")]
    Man {
        /// The folder for them, such as ~/.local/share/man/man1
        folder: PathBuf,
    },
}

#[derive(Args)]
#[command(
    after_help = "Speaks MCP on standard input and output. `whyrule install --mcp` sets it up.

Examples:
  whyrule mcp                      serve this project
  whyrule mcp --all                let `why` and `sql` see every indexed repository"
)]
pub struct Mcp {
    /// The folder that the agent starts in
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    pub project: PathBuf,
    /// Let `why` and `sql` see every indexed repository
    #[arg(long)]
    pub all: bool,
}

/// What is left to do once the command line has been read: nothing, or to start another front end.
pub enum Next {
    Exit(Outcome),
    Mcp(Whyrule, Mcp),
    Lsp(Whyrule),
    Hook(Whyrule, install::Hook),
}

/// Runs the command that `words` spell, the program's name first.
pub fn run(mut words: Vec<OsString>) -> Next {
    let environment = Environment::current();
    if let Some(level) = environment.variable("WHYRULE_LOG") {
        let level = level.parse().unwrap_or(log::LevelFilter::Debug);
        let _ = env_logger::Builder::new().filter_module("whyrule", level).try_init();
        log::debug!("version {}: {}", env!("CARGO_PKG_VERSION"), redact(&format!("{words:?}")));
    }
    let whyrule = Whyrule::new(environment.clone());
    let (name, program) = (command_name(&words), help::grouped(Arguments::command()));
    let is_hook = name == "hook";
    if !Command::has_subcommand(name)
        && !["help", "-h", "--help", "-V", "--version"].contains(&name)
    {
        if let Some(fault) = help::unknown_command(name, &program) {
            return Next::Exit(Console::new(&environment).fail(&Error::Usage(fault)));
        }
        words.insert(1.min(words.len()), "check".into());
    }
    let matches = program.try_get_matches_from(words);
    let arguments = match matches.and_then(|matches| Arguments::from_arg_matches(&matches)) {
        Ok(arguments) => arguments,
        // An agent would take the exit code for an objection to its edit.
        Err(error) if error.use_stderr() && is_hook => {
            failure::record(&environment, error.to_string().lines().next().unwrap_or_default());
            return Next::Exit(Outcome::Success);
        }
        Err(error) => {
            let _ = error.print();
            return Next::Exit(if error.use_stderr() { Outcome::Misuse } else { Outcome::Success });
        }
    };
    let whyrule = arguments.db.into_iter().fold(whyrule, Whyrule::with_store);
    let mut whyrule = if arguments.trust_checks { whyrule.trusting_checks() } else { whyrule };
    let added = whyrule.add_checks(&arguments.checks);
    let (job, console) = (&whyrule.job(), &Console::new(&environment));
    let result = match arguments.command {
        Command::Hook(hook) => {
            added.unwrap_or_else(|error| failure::record(&environment, &error.to_string()));
            return Next::Hook(whyrule, hook);
        }
        _ if let Err(error) = added => Err(error),
        Command::Lsp { .. } => return Next::Lsp(whyrule),
        Command::Mcp(mcp) if let Err(error) = job.site(&mcp.project) => Err(error),
        Command::Mcp(mcp) => return Next::Mcp(whyrule, mcp),
        Command::Check(flags) if let Some(error) = misplaced_command(&flags.projects.paths) => {
            Err(error)
        }
        Command::Check(flags) => check::check(flags, job, console),
        Command::List(flags) => check::list(flags, job, console),
        Command::Context(flags) => context::context(flags, job, console),
        Command::Why(flags) => why::why(flags, job, console),
        Command::Diff(flags) => diff::diff(flags, job, console),
        Command::Audit(flags) => audit::audit(flags, job, console),
        Command::Enforce(flags) => audit::enforce(flags, &whyrule, job, console),
        Command::Index(flags) => index::index(flags, job, console),
        Command::Sql(flags) => index::sql(flags, job, console),
        Command::Profile(flags) => fleet::profile(flags, job, console),
        Command::Remix(flags) => fleet::remix(flags, job, console),
        Command::Drift(flags) => fleet::drift(flags, job, console),
        Command::Rules(flags) => check::rules(flags, job, console),
        Command::Report(flags) => fleet::report(flags, job, console),
        Command::Export(flags) => fleet::export(flags, job, console),
        Command::Trust(flags) => check::trust(flags, &whyrule, console),
        Command::Commands(flags) => check::commands(flags, job, console),
        Command::Install(flags) => install::install(flags, &whyrule, job, console),
        Command::Ingest(flags) => index::ingest(flags, job, console),
        Command::History(flags) => history::history(flags, job, console),
        Command::Constraints(flags) => why::constraints(flags, job, console),
        Command::Share(flags) => history::share(flags, job, console),
        Command::Man { folder } => std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Arguments::command(), &folder))
            .map(|()| Outcome::Success)
            .map_err(|error| Error::at(folder, error)),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "whyrule", &mut script);
            console.print_data(&String::from_utf8_lossy(&script)).map(|()| Outcome::Success)
        }
    };
    console.warn(&console.screen.problems(&job.take_problems()));
    // The process is about to end, which frees the compiled rules far more quickly.
    std::mem::forget(whyrule);
    Next::Exit(result.unwrap_or_else(|error| console.fail(&error)))
}

/// The word that stands where a command's name would, after any global flags.
fn command_name(words: &[OsString]) -> &str {
    let mut first = 1;
    while let Some(word) = words.get(first).and_then(|word| word.to_str()) {
        first += match word.split_once('=') {
            None if word == "--db" || word == "--checks" => 2,
            None if word == "--trust-checks" => 1,
            Some(("--db" | "--checks", _)) => 1,
            _ => break,
        };
    }
    words.get(first).and_then(|word| word.to_str()).unwrap_or_default()
}

/// `check` is the default, so a command that stands after a flag arrives as a path that is not there.
fn misplaced_command(paths: &[PathBuf]) -> Option<Error> {
    let missing = paths.iter().find(|path| path.symlink_metadata().is_err())?;
    let word = missing.to_str().filter(|word| Command::has_subcommand(word))?;
    Some(Error::Usage(format!("flags go after the command, as in `whyrule {word} --FLAG`")))
}
