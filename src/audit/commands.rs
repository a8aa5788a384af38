//! What one invocation does: whether it fits a banned command, and which files it edits.

use super::tasks::task_names;
use crate::parse::invocations::{Invocation, program};
use crate::parse::requirement::DEV_SERVER;
use crate::text::is_among;

/// With one of these a command only tells what it is or would do.
const INERT: &str = "--help --version --dry-run";
/// A package manager that is banned as a whole may still be asked such things.
const QUERIES: &str = "view info show list ls search config whoami why outdated audit -v -V -g --global index freeze root";
/// Options of git and gh whose value is text.
const VALUED: &str = "-m -am -sm -qm --message -t --title --body -F --body-file";

pub fn is_inert(call: &Invocation) -> bool {
    call.words.iter().any(|word| is_among(word, INERT))
}

/// Whether `words` are the command `pattern`, with any further arguments.
pub fn fits(words: &[String], pattern: &str) -> bool {
    let Some((first, arguments)) = words.split_first() else { return false };
    if let Some(task) = pattern.strip_prefix("run ") {
        return task_names(words).contains(&task);
    } else if pattern == DEV_SERVER {
        let is_server = is_among(program(first), "next vite astro nuxt wrangler")
            && arguments.first().is_some_and(|it| it == "dev");
        return is_server || task_names(words).contains(&"dev");
    }
    let mut expected = pattern
        .split(' ')
        .skip_while(|word| word.contains('=') && !word.starts_with('-'))
        .peekable();
    let name = program(first);
    if expected
        .next_if(|word| !word.starts_with('-'))
        .is_some_and(|wanted| program(wanted) != name && format!("{wanted}3") != name)
    {
        return false;
    }
    let is_text =
        |at: usize| at > 0 && is_among(name, "git gh") && is_among(&arguments[at - 1], VALUED);
    let arguments: Vec<_> =
        (0..arguments.len()).filter(|&at| !is_text(at)).map(|at| arguments[at].as_str()).collect();
    let mut operands = arguments.iter().filter(|word| !word.starts_with('-'));
    let mut is_subcommand = true;
    let mut has_any = false;
    let is_all = expected.all(|wanted| {
        has_any = true;
        if wanted.starts_with('-') {
            return has_flag(name, &arguments, wanted);
        }
        let wanted = wanted.trim_matches(['"', '\'']);
        let is_it = |word: &&str| *word == wanted || wanted == "install" && is_among(word, "i ci");
        if std::mem::take(&mut is_subcommand) {
            operands.next().is_some_and(is_it)
        } else {
            operands.any(is_it)
        }
    });
    let is_flag_in_text = pattern.starts_with('-') && is_among(name, "echo printf grep rg");
    is_all && !is_flag_in_text && (has_any || !pattern.contains('='))
}

fn has_flag(name: &str, arguments: &[&str], flag: &str) -> bool {
    let subcommand = arguments.first().filter(|_| name == "git").copied().unwrap_or_default();
    let same: &[&str] = match (subcommand, flag) {
        ("push", "--force" | "-f") => &["--force", "-f"],
        ("commit", "--no-verify") => &["--no-verify", "-n"],
        ("add", "-A" | "--all") => &["-A", "--all"],
        ("commit", "-a" | "--all") => &["-a", "--all"],
        ("commit", "-s" | "--signoff") => &["-s", "--signoff"],
        ("commit", "-S" | "--gpg-sign") => &["-S", "--gpg-sign"],
        (_, "--draft") if name == "gh" => &["--draft", "-d"],
        _ => &[flag],
    };
    let is_short = |word: &str| !word.starts_with("--") && word.starts_with('-') && word.len() <= 4;
    let has_letter = |letter| arguments.iter().any(|word| is_short(word) && word.contains(letter));
    let is_forced = subcommand == "push"
        && same.len() == 2
        && arguments.iter().any(|word| word.starts_with('+'));
    is_forced
        || same.iter().any(|flag| match is_short(flag) {
            true => flag[1..].chars().all(has_letter),
            false => {
                arguments.iter().any(|word| word == flag || word.split('=').next() == Some(flag))
            }
        })
}

/// Whether `call` breaks a ban on `pattern`, where the commands in `instead` are recommended.
pub fn is_banned(call: &Invocation, pattern: &str, instead: &[String]) -> bool {
    if let Some(variable) = pattern.strip_suffix('=') {
        return call.variables.iter().any(|name| name == variable);
    }
    let is_manager =
        is_among(pattern.split(' ').next().unwrap_or_default(), "npm pnpm yarn bun pip pip3");
    let is_query = is_manager
        && call
            .words
            .iter()
            .any(|word| is_among(word, QUERIES) && !pattern.contains(word.as_str()));
    let only_lists = pattern.starts_with("git ")
        && (call.words.iter().any(|word| is_among(word, "list -l --list show"))
            || call.words.len() == 2 && is_among(&call.words[1], "tag branch"));
    // `grep` as a filter is not what a ban on searching with it means.
    let is_filter = call.is_piped && is_among(pattern, "grep sed awk cat");
    // With a path, `git add -A` stages no more than that.
    let is_limited = pattern.starts_with("git add -")
        && call.words.iter().skip(2).any(|word| !word.starts_with('-') && word != ".");
    let Some(depth) = call.layers().position(|words| fits(words, pattern)) else { return false };
    let is_recommended = |other: &String| {
        let is_narrower = other.len() > pattern.len() && other.starts_with(pattern);
        (depth > 0 || is_narrower) && fits(&call.words, other)
    };
    !is_query && !only_lists && !is_filter && !is_limited && !instead.iter().any(is_recommended)
}

/// Whether `call` is of the sort that a ban on `pattern` bears on.
pub fn is_akin(call: &Invocation, pattern: &str, instead: &[String]) -> bool {
    if pattern == DEV_SERVER || pattern.starts_with("run ") {
        return !task_names(&call.words).is_empty();
    }
    let sort = |command: &str| {
        command
            .split(' ')
            .take(if command.starts_with("git ") && command.contains(" -") { 2 } else { 1 })
            .collect::<Vec<_>>()
            .join(" ")
    };
    let own: &[&str] =
        if pattern == "--no-verify" { &["git commit", "git push"] } else { &[pattern] };
    let mut commands = own.iter().copied().chain(instead.iter().map(String::as_str));
    commands.any(|command| {
        fits(&call.words, &if pattern == "--no-verify" { command.into() } else { sort(command) })
    })
}

/// The files that `call` changes as an editor would. A generator's output is no such change.
pub fn edited_files(call: &Invocation) -> Vec<&str> {
    let operands =
        || call.words[1..].iter().filter(|word| !word.starts_with('-')).map(String::as_str);

    match program(&call.words[0]) {
        _ if call.edits_in_place() => operands().filter(|word| !word.is_empty()).skip(1).collect(),
        "tee" if call.input.is_some() => operands().collect(),
        "cat" | "echo" | "printf" => call.written.iter().map(String::as_str).collect(),
        _ => Vec::new(),
    }
}
