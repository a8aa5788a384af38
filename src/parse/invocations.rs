//! The programs that a shell script starts, each with the folder that it runs in. Nothing is expanded or run.

use std::path::{Path, PathBuf};

use path_clean::PathClean;
use tree_sitter::Node;

use super::shell;
use crate::text::is_among;

/// Of a longer script only the start is looked at; the rest is the text of a file.
const LONGEST_SCRIPT: usize = 64 * 1024;
/// These start the command that follows them, and change nothing about it.
pub const WRAPPERS: &str =
    "rtk env time timeout nice nohup command exec xargs stdbuf caffeinate corepack";
/// Options of runners that take a value.
const VALUED: &str =
    "-p --with --project --directory --extra --group --package --python --env-file --using";
/// These find or install the program that follows them.
const RUNNERS: &[&str] = &[
    "sudo",
    "npx",
    "bunx",
    "pnpx",
    "uvx",
    "uv run",
    "poetry run",
    "pipenv run",
    "pdm run",
    "hatch run",
    "pnpm exec",
    "pnpm dlx",
    "yarn exec",
    "yarn dlx",
    "npm exec",
    "bun x",
    "bundle exec",
    "python -m",
    "python3 -m",
    "mise exec",
    "mise x",
    "fnm exec",
    "volta run",
    "pixi run",
    "devbox run",
    "op run",
    "doppler run",
    "dotenv",
    "nix develop",
];

/// One start of a program.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Invocation {
    /// Without quotes, wrappers, and git's options before its subcommand. What only running would tell stays as written.
    pub words: Vec<String>,
    /// The programs that only start it, such as `env`.
    pub wrappers: Vec<String>,
    /// The names of the variables that are set for it.
    pub variables: Vec<String>,
    /// `None` if only running the script would tell.
    pub folder: Option<PathBuf>,
    /// Whether it reads another command's output.
    pub is_piped: bool,
    /// The here-document that it reads.
    pub input: Option<String>,
    /// The files that its output or its errors go to.
    pub written: Vec<String>,
    /// The files that it gets as its input.
    pub read: Vec<String>,
    pub is_redirected: bool,
}

impl Invocation {
    /// Its words, and then those of each program that it only hands over to, as `npx` does.
    pub fn layers(&self) -> impl Iterator<Item = &[String]> {
        std::iter::successors(Some(&self.words[..]), |words| {
            let runner = RUNNERS.iter().find(|runner| starts_with(words, runner))?;
            let rest = &words[runner.split(' ').count()..];
            let has_divider = is_among(program(&words[0]), "mise dotenv nix op doppler");
            let divider =
                rest.iter().position(|word| has_divider && is_among(word, "-- -c --command"));
            let is_program = |&at: &usize| {
                !rest[at].starts_with('-') && (at == 0 || !is_among(&rest[at - 1], VALUED))
            };
            let start = divider.map(|at| at + 1).or((0..rest.len()).find(is_program))?;
            Some(&rest[start..]).filter(|rest| !rest.is_empty())
        })
    }

    /// Whether it is `sed -i` or the like.
    pub fn edits_in_place(&self) -> bool {
        let is_flag = |word: &String| {
            ["-i", "-pi", "-0pi", "-Ei", "-ri", "--in-place"]
                .iter()
                .any(|flag| word.starts_with(flag))
        };
        is_among(program(&self.words[0]), "sed perl") && self.words.iter().any(is_flag)
    }

    /// The arguments that follow `command`, if it is that.
    pub fn arguments_of(&self, command: &str) -> Option<&[String]> {
        starts_with(&self.words, command).then(|| &self.words[command.split(' ').count()..])
    }
}

/// The name of the program at `path`.
pub fn program(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn starts_with(words: &[String], command: &str) -> bool {
    let mut words =
        words.iter().enumerate().map(|(at, word)| if at == 0 { program(word) } else { word });
    command.split(' ').all(|expected| words.next() == Some(expected))
}

/// The invocations of `script` in order, if it starts in `folder`.
pub fn invocations(script: &str, folder: &Path) -> Vec<Invocation> {
    let mut found = Vec::new();
    read(&script[..script.floor_char_boundary(LONGEST_SCRIPT)], Some(folder.into()), 0, &mut found);
    found
}

fn read(text: &str, mut folder: Option<PathBuf>, depth: u8, found: &mut Vec<Invocation>) {
    if let Some(command) = shell::plain(text) {
        return add(
            Invocation { words: command.words, ..Invocation::default() },
            &mut folder,
            depth,
            found,
        );
    }
    let Some(tree) = shell::tree(text.into()) else { return };
    // The folder outside each open subshell, with the place where that ends.
    let (mut outer, mut pending) = (Vec::<(usize, Option<PathBuf>)>::new(), vec![tree.root_node()]);
    let mut cursor = tree.walk();
    while let Some(node) = pending.pop() {
        while let Some((_, former)) = outer.pop_if(|(end, _)| *end <= node.start_byte()) {
            folder = former;
        }
        match node.kind() {
            "command" => add(command(node, text), &mut folder, depth, found),
            "subshell" | "command_substitution" => outer.push((node.end_byte(), folder.clone())),
            "heredoc_body" => {
                found
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.input = text.get(node.byte_range()).map(Into::into));
                continue;
            }
            "file_redirect" => {
                found.last_mut().into_iter().for_each(|last| redirect(last, node, text))
            }
            "function_definition" => continue,
            _ => {}
        }
        let first = pending.len();
        pending.extend(node.named_children(&mut cursor));
        pending[first..].reverse();
    }
}

fn redirect(call: &mut Invocation, node: Node, text: &str) {
    let operator = text[node.byte_range()].trim_start_matches(char::is_numeric);
    let target = node.child_by_field_name("destination").map(|it| word(it, text));
    call.is_redirected = true;
    if operator.starts_with('<') {
        call.read.extend(target);
    } else if !operator.starts_with(">&") {
        call.written.extend(target);
    }
}

fn command(node: Node, text: &str) -> Invocation {
    let before = text.as_bytes()[..node.start_byte()].trim_ascii_end();
    let is_piped = before.ends_with(b"|") && !before.ends_with(b"||");
    let is_word = |child: &Node| !child.kind().ends_with("redirect") && child.kind() != "comment";
    let words =
        node.named_children(&mut node.walk()).filter(is_word).map(|it| word(it, text)).collect();
    Invocation { words, is_piped, ..Invocation::default() }
}

fn word(node: Node, text: &str) -> String {
    let written = text.get(node.byte_range()).unwrap_or_default();
    // `"$(cat <<'EOF' … EOF)"` is how agents pass a text of several lines.
    if let Some((start, rest)) = written.split_once("$(cat <<")
        && let Some((marker, body)) = rest.split_once('\n')
    {
        let marker = marker.trim_matches(['\'', '"', ' ', '-', '\r']);
        let lines: Vec<_> = body.lines().take_while(|line| line.trim() != marker).collect();
        return start.replace('"', "") + &lines.join("\n");
    }
    match shlex::split(written).as_deref() {
        Some([word]) => word.clone(),
        _ => written.into(),
    }
}

fn add(mut call: Invocation, folder: &mut Option<PathBuf>, depth: u8, found: &mut Vec<Invocation>) {
    let (mut start, mut is_wrapped) = (0, false);
    for word in &call.words {
        let variable = word
            .split_once('=')
            .map(|(name, _)| name)
            .filter(|name| !name.contains(['-', ' ', '/']));
        let is_option = word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
            || start > 0 && is_among(&call.words[start - 1], "-u -I")
            || start == 1 && call.words[0] == "rtk" && is_among(word, "proxy test err summary");
        if word == "-v" && is_wrapped
            || !(variable.is_some() || is_among(word, WRAPPERS) || is_wrapped && is_option)
        {
            break;
        }
        call.wrappers.extend(is_among(word, WRAPPERS).then(|| word.clone()));
        call.variables.extend(variable.map(Into::into));
        (start, is_wrapped) = (start + 1, is_wrapped || variable.is_none());
    }
    call.words.drain(..start);
    call.folder.clone_from(folder);
    match (
        call.words.first().map_or("", |first| program(first)),
        call.words.get(1..).unwrap_or_default(),
    ) {
        ("", _) => return,
        ("cd" | "pushd", rest) => {
            return *folder = rest.last().and_then(|to| moved(folder.as_deref(), to));
        }
        ("popd", _) => return *folder = None,
        ("bash" | "sh" | "zsh", [flag, script, ..])
            if flag.ends_with('c') && flag.starts_with('-') && depth < 3 =>
        {
            return read(script, folder.clone(), depth + 1, found);
        }
        ("git", _) => {
            let mut end = 1;
            while let Some(option) = call.words.get(end).filter(|word| word.starts_with('-')) {
                if option == "-C" {
                    call.folder =
                        call.words.get(end + 1).and_then(|to| moved(call.folder.as_deref(), to));
                } else if option.starts_with("--git-dir") {
                    call.folder = None;
                }
                end += if is_among(option, "-C -c --git-dir --work-tree") { 2 } else { 1 };
            }
            call.words.drain(1..end.min(call.words.len()));
        }
        _ => {}
    }
    found.push(call);
}

/// Where `cd` leads.
fn moved(from: Option<&Path>, to: &str) -> Option<PathBuf> {
    match to {
        _ if to.contains("--show-toplevel") => from.map(Into::into),
        _ if to.starts_with("~/") => Some(to.into()),
        _ if to.contains(['$', '`']) || to.starts_with(['~', '-']) => None,
        _ if Path::new(to).is_absolute() => Some(Path::new(to).clean()),
        _ => Some(from?.join(to).clean()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn briefly(script: &str) -> Vec<String> {
        let one = |it: Invocation| {
            format!("{} {}", it.folder.unwrap_or("?".into()).display(), it.words.join("|"))
        };
        invocations(script, Path::new("/r")).into_iter().map(one).collect()
    }

    #[test]
    fn wrappers_go_and_folders_are_followed() {
        let script = "(cd a && CI=1 timeout 9 rtk make) ; git -C b -c x=y push; cd $X; sh -c 'ls'";
        assert_eq!(briefly(script), ["/r/a make", "/r/b git|push", "? ls"]);
    }

    #[test]
    fn text_is_no_command() {
        let script =
            "gh pr create --body \"$(cat <<'EOF'\nRun git commit\nEOF\n)\" && grep 'git push' f";
        assert_eq!(
            briefly(script),
            ["/r gh|pr|create|--body|Run git commit", "/r cat", "/r grep|git push|f"]
        );
    }
}
