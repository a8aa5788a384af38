//! Whether some text is a command, going by the program that it starts with.

use crate::parse::shell::{self, Simple};
use crate::text::{WordList, is_among};

/// Programs that run what the project defines.
static RUNNERS: WordList =
    WordList::new("npm pnpm yarn bun composer make gmake just task cargo uv poetry cd pushd popd");
/// Programs whose first argument is a file to run.
pub static INTERPRETERS: WordList = WordList::new(
    "python python3 py node tsx ts-node deno bash sh zsh source ruby php perl pwsh dart",
);
/// Programs whose arguments must exist.
static READERS: WordList = WordList::new(
    "pytest vitest jest mocha playwright ruff mypy pyright black flake8 pylint \
    eslint prettier shellcheck cat less head tail ls go pip pip3 rspec phpunit",
);
/// Their flags whose values must exist.
static INPUT_FLAGS: WordList =
    WordList::new("--cov --config --config-file --rootdir --rcfile --spec");
static OTHER_PROGRAMS: WordList = WordList::new(
    "cp npx pnpx bunx uvx pipx git gh docker docker-compose kubectl helm \
    terraform dotnet mvn gradle bundle rake rails mix swift flutter cmake ctest tsc turbo nx \
    mise nix tox nox hatch pdm pre-commit curl rustup golangci-lint",
);
static WRAPPERS: WordList = WordList::new("sudo time env exec nohup corepack cross-env");
/// The shell's own words, which say nothing about the project.
static SHELL_WORDS: WordList = WordList::new(
    "echo printf export set unset exit return true false read sleep test \
    then else elif fi do done esac alias wait trap",
);
/// After `make`, `just` or `task`, these show that the line is a sentence.
static PROSE: WordList =
    WordList::new("= sure the a an it this that them to is are and or of in for with as if when");

/// Whether `text` may start with a command. `is_shell` says that it stands in a shell fence.
pub fn may_be_command(text: &str, is_shell: bool) -> bool {
    let mut words = text.trim_start_matches('(').split_whitespace();
    let first = words.find(|word| !word.contains('=') && !WRAPPERS.has(word));
    let (Some(first), has_arguments) = (first, words.next().is_some()) else { return false };
    is_shell
        || is_known(first) && has_arguments
        || is_script(first) && (has_arguments || first.starts_with("./"))
        || first.starts_with("./") && has_arguments
}

/// Whether `line` starts a runner, and is not its output, such as `npm ERR!` or `yarn run v1.22.0`.
pub fn starts_runner(line: &str) -> bool {
    let is_output = |word: &str| {
        is_among(word, "ERR! WARN warn error notice")
            || word.strip_prefix('v').is_some_and(|rest| rest.starts_with(char::is_numeric))
    };
    let mut words = line.split_whitespace();
    words.next().is_some_and(|first| RUNNERS.has(first)) && !words.take(2).any(is_output)
}

pub fn is_known(program: &str) -> bool {
    program.starts_with("python3.")
        || [&RUNNERS, &INTERPRETERS, &READERS, &OTHER_PROGRAMS].iter().any(|list| list.has(program))
}

/// Whether `word` is the path of something to run, and not of something to read.
fn is_script(word: &str) -> bool {
    let name = word.rsplit('/').next().unwrap_or(word);
    match name.rsplit_once('.') {
        _ if name == word || name.is_empty() || word.contains("://") => false,
        Some((_, extension)) => is_among(extension, "sh bash py ps1 bat rb pl"),
        None => word.contains("bin/") || word.trim_start_matches("./").starts_with("script"),
    }
}

/// The commands in `text`, if it is a command line.
pub fn commands_in(text: &str, is_shell: bool) -> Vec<Simple> {
    let text = if may_be_command(text, is_shell) { without_description(text) } else { "" };
    if !may_be_command(text, is_shell) {
        return Vec::new();
    }
    let mut commands = shell::commands(text);
    commands.retain_mut(|command| {
        let is_prefix = |word: &&String| WRAPPERS.has(word) || word.contains('=');
        let wrappers = command.words.iter().take_while(is_prefix).count();
        command.words.drain(..wrappers);
        command.spans.drain(..wrappers);
        let Some(program) = command.words.first() else { return false };
        let is_name = program.starts_with(|c: char| c.is_ascii_lowercase())
            && program.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        let is_run = is_script(program) || program.starts_with("./") && !program.ends_with('/');
        let is_prose = command.words.get(1).is_some_and(|word| PROSE.has(word))
            && is_among(program, "make just task go source");
        !is_prose
            && (is_known(program) || is_run || is_shell && is_name && !SHELL_WORDS.has(program))
    });
    commands
}

/// Lists of commands often explain each on its line, without a comment sign.
fn without_description(text: &str) -> &str {
    let marks = [" - ", " — ", " – ", " → ", " -> ", " // ", " / ", " ("];
    let marked =
        marks.iter().filter(|mark| text.contains(**mark)).filter_map(|mark| text.find(mark));
    let marked = marked.filter(|&at| !text[..at].ends_with(['&', ';', '|']));
    let spaced = text.match_indices("  ").map(|(at, _)| at).find(|&at| {
        text[at..].trim_start().starts_with(|c: char| c.is_alphabetic() && !c.is_ascii_lowercase())
            && !text[..at].trim_end().ends_with('\\')
    });
    &text[..marked.chain(spaced).min().unwrap_or(text.len())]
}

/// The indices of the words of a command that name files which it reads.
pub fn inputs(words: &[String]) -> impl Iterator<Item = usize> {
    let reader = words.iter().take(4).position(|word| READERS.has(word));
    // A script that tests or lints hands its arguments to such a program.
    let is_checker =
        |word: &String| ["test", "lint", "e2e"].iter().any(|name| word.starts_with(name));
    let script = words
        .iter()
        .take(5)
        .position(is_checker)
        .filter(|_| is_among(&words[0], "npm pnpm yarn bun"));
    let is_input_flag = move |flag: &str| reader.or(script).is_some() && INPUT_FLAGS.has(flag);
    (1..words.len()).filter(move |&at| match words[at - 1].as_str() {
        _ if let Some((flag, value)) = words[at].split_once('=') => {
            is_input_flag(flag) && value.contains('/')
        }
        flag if is_input_flag(flag) => words[at].contains('/'),
        "-r" | "--requirement" => reader.is_some(),
        "-f" | "--file" => words[0].starts_with("docker"),
        "cp" => words[at].ends_with(".example") || words[at].ends_with(".sample"),
        flag if flag.starts_with("--") && flag != "--"
            || is_among(flag, "-o -k -t -m -run install get") =>
        {
            false
        }
        _ => reader.or(script).is_some_and(|reader| at > reader) && words[at].contains('/'),
    })
}

/// Whether the paths of a command may have to exist, and are not those of a file or folder that it runs.
pub fn may_read(words: &[String]) -> bool {
    let runs = |word: &String| RUNNERS.has(word) || INTERPRETERS.has(word) || word == "go";
    !is_among(&words[0], "git gh rm rmdir")
        && !words.iter().take(2).any(runs)
        && !makes_files(words)
}

/// Whether a command makes files or folders that later lines may use.
pub fn makes_files(words: &[String]) -> bool {
    is_among(&words[0], "mkdir touch cp mv ln tar unzip curl wget tee")
        || words.iter().any(|word| is_among(word, "-o --out --output"))
        || words.iter().skip(1).take(2).any(|word| {
            is_among(word, "clone worktree new init create venv") || word.starts_with("create-")
        })
}
