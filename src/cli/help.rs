//! The first page of `--help`, and what a word that is no command gets.

use std::path::Path;

use clap::Command;

use crate::text::closest;

/// Every command under the job that it serves, the everyday ones first.
const GROUPS: [(&str, &[&str]); 6] = [
    ("Every day", &["check", "why", "list", "context", "diff"]),
    ("Get instructions followed", &["audit", "enforce", "install"]),
    ("Many repositories", &["index", "sql", "report", "export", "profile", "drift", "remix"]),
    ("The reasons behind code", &["ingest", "history", "constraints", "share"]),
    ("Look closer", &["rules", "commands", "trust"]),
    ("For editors, agents and shells", &["lsp", "mcp", "hook", "completions", "man"]),
];

/// What other tools call a job, and how whyrule is asked for it.
const OTHER_NAMES: [(&str, &str); 10] = [
    ("version", "--version"),
    ("fix", "--fix"),
    ("watch", "--watch"),
    ("lint", "check"),
    ("ls", "list"),
    ("search", "why"),
    ("find", "why"),
    ("explain", "rules"),
    ("init", "install"),
    ("uninstall", "install --uninstall"),
];

/// `program` with its commands in groups, which clap cannot print by itself.
pub fn grouped(program: Command) -> Command {
    let (header, literal) = (program.get_styles().get_header(), program.get_styles().get_literal());
    let mut page = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (title, names) in GROUPS {
        page += &format!("\n{header}{title}:{header:#}\n");
        for command in names.iter().filter_map(|name| program.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned());
            page += &format!("  {literal}{name:12}{literal:#} {}\n", about.unwrap_or_default());
        }
    }
    page += &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    program.help_template(page)
}

/// `check` is the default and takes paths, so only a bare word that names no file is taken for a command.
pub fn unknown_command(word: &str, program: &Command) -> Option<String> {
    let is_bare = !word.is_empty() && !word.starts_with('-') && !word.contains(['.', '/', '\\']);
    if !is_bare || Path::new(word).symlink_metadata().is_ok() {
        return None;
    }
    let other_name = OTHER_NAMES.iter().find(|(name, _)| *name == word).map(|(_, ours)| *ours);
    let names = program.get_subcommands().map(Command::get_name);
    let advice = match other_name.or_else(|| closest(word, names)) {
        Some(meant) => format!("did you mean `whyrule {meant}`?"),
        None if word.contains(' ') => format!("to find an instruction: whyrule why \"{word}\""),
        None => "no file has that name either. `whyrule --help` lists the commands".into(),
    };
    Some(format!("unknown command `{word}`; {advice}"))
}
