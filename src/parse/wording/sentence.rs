//! An instruction as sentences of words, code spans and marks.

use crate::parse::invocations::program;
use crate::text::{WordList, is_among};

static PROGRAMS: WordList = WordList::new(
    "git gh npm npx pnpm pnpx yarn bun bunx deno node tsx ts-node tsc eslint prettier biome oxlint jest vitest \
     playwright turbo nx vite next prisma drizzle-kit wrangler vercel supabase firebase pip pip3 pipx uv uvx poetry \
     pipenv pdm hatch conda python python3 pytest tox nox ruff black isort flake8 mypy pyright pylint alembic \
     pre-commit prek lefthook hk cargo rustfmt rustup go gofmt goimports golangci-lint make just task mise cmake \
     ctest ninja bazel mvn mvnw gradle gradlew dotnet swift swiftlint swiftformat xcodebuild flutter dart mix bundle rake rails \
     rspec rubocop composer php phpunit docker docker-compose podman kubectl helm terraform tofu pulumi aws gcloud az \
     brew apt apt-get sudo rm chmod chown kill pkill killall curl wget grep rg find sed awk cat sleep psql sqlite3 \
     zig nix buf shellcheck clang-format bash sh pwsh jj corepack rtk oxfmt tsgo vue-tsc svelte-check ty basedpyright \
     gotestsum gofumpt sbt cabal ktlint yamllint markdownlint actionlint ag ack",
);
/// A code span that opens with one of these is source code.
static KEYWORDS: WordList = WordList::new(
    "import export from use using as new const let var if else for while with return yield raise throw try catch except \
     async await pub fn def class function interface enum type struct impl mod package static public private unsafe \
     extern dyn mut default delete extends void select insert update drop create not no is in",
);
/// Programs that prose names without a code span, and what may follow them there.
const NAMED: &str = "git gh npm npx pnpm yarn bun cargo go make just uv pip docker";
const SUBCOMMANDS: &str = "add commit push pull reset stash rebase checkout clean restore install run test build lint \
    fmt format check clippy vet typecheck dev publish";
const TOOLS: &str = "pytest ruff mypy pyright eslint prettier biome tsc gofmt rustfmt golangci-lint pre-commit rubocop";
/// Words that start a clause of condition or exception.
pub const CONDITIONS: &str =
    "if when whenever while unless except exception exceptions until during otherwise";
const HEDGES: &str = "consider may might can could ideally optionally optional try usually generally prefer sometimes";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    /// In lower case unless it is code. Every negation is `not`, and every dash `—`.
    pub text: String,
    pub is_code: bool,
}

impl Word {
    pub fn is(&self, words: &str) -> bool {
        !self.is_code && is_among(&self.text, words)
    }

    pub fn command(&self) -> Option<&str> {
        Some(self.text.as_str()).filter(|text| self.is_code && may_be_command(text))
    }

    pub fn path(&self) -> Option<&str> {
        let text = self.text.trim_start_matches("./");
        let is_plain =
            text.chars().all(|letter| letter.is_alphanumeric() || "-_./*{},".contains(letter));
        let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_file = text.starts_with(".env") || is_among(extension, EXTENSIONS);
        let is_inside = !text.starts_with('/') && !text.contains("..");
        (self.is_code && is_plain && is_inside && (text.contains('/') || is_file)).then_some(text)
    }
}

const EXTENSIONS: &str = "md mdx json jsonc toml yaml yml lock lockb sum mod xml txt sql proto prisma graphql \
    ts tsx js jsx mjs cjs py rs go java kt swift rb php cs c h cpp dart css html sh pbxproj snap";

/// Whether `text` starts with a program that is known.
pub fn is_command(text: &str) -> bool {
    let text = text.split_once("&& ").filter(|_| text.starts_with("cd ")).map_or(text, |it| it.1);
    let mut words = text.split(' ').skip_while(|word| word.contains('='));
    words.next().is_some_and(|first| {
        let is_script = first.starts_with("./")
            && (first.ends_with(".sh") || !first[2..].contains('.'))
            || first.contains('/') && first.ends_with(".sh");
        is_script && !first.ends_with('/')
            || PROGRAMS.has(first)
            || first.contains("bin/") && PROGRAMS.has(program(first))
    })
}

/// Whether `text` is that, or has the shape of a project's own program with a subcommand.
pub fn may_be_command(text: &str) -> bool {
    let is_name = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_lowercase() || first == '-')
            && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    };
    let mut words = text.split(' ');
    let has_shape = matches!((words.next(), words.next()), (Some(first), Some(second))
        if is_name(first) && is_name(second) && !first.starts_with('-') && !KEYWORDS.has(first));
    is_command(text) || has_shape && !text.contains(['(', '{', ',', '[', ':'])
}

/// Whether every word is code or one of `known`.
pub fn has_only(words: &[Word], known: &[&str]) -> bool {
    words.iter().all(|word| word.is_code || known.iter().any(|known| word.is(known)))
}

/// `words` less the remarks in brackets that set no condition.
pub fn without_remarks(words: &[Word]) -> Vec<Word> {
    let mut is_remark = false;
    let is_kept = |&(at, word): &(usize, &Word)| {
        let next = &words[at + 1..words.len().min(at + 2)];
        is_remark |= word.is("(") && !has(next, CONDITIONS) && !has(next, "only for");
        let is_kept = !is_remark;
        is_remark &= !word.is(")");
        is_kept
    };
    words.iter().enumerate().filter(is_kept).map(|(_, word)| word.clone()).collect()
}

/// Whether `words` limit an order to some case.
pub fn is_conditional(words: &[Word]) -> bool {
    let is_of_some = words
        .split(|word| word.is("( )"))
        .skip(1)
        .step_by(2)
        .any(|remark| remark.len() < 4 && has(remark, "changes changed"));
    let words = without_remarks(words);
    is_of_some
        || has(&words, CONDITIONS) && !has_pair(&words, "or", "otherwise")
        || has(&words, "only")
        || words
            .windows(2)
            .any(|pair| pair[0].is("for") && !pair[1].is("what your any all every each"))
}

pub fn has(words: &[Word], any: &str) -> bool {
    words.iter().any(|word| word.is(any))
}

pub fn is_hedged(words: &[Word]) -> bool {
    has(words, HEDGES)
}

/// Whether a word of `first` is directly followed by one of `second`.
pub fn has_pair(words: &[Word], first: &str, second: &str) -> bool {
    words.windows(2).any(|pair| pair[0].is(first) && pair[1].is(second))
}

pub fn words(text: &str) -> Vec<Word> {
    let mut found: Vec<Word> = Vec::new();
    for (index, part) in text.split('`').enumerate() {
        match part.trim() {
            "" => {}
            "/" if index % 2 == 0 => found.push(Word { text: "or".into(), is_code: false }),
            code if index % 2 == 1 => found.push(Word { text: code.into(), is_code: true }),
            _ => prose(part, &mut found),
        }
    }
    found
}

fn prose(text: &str, found: &mut Vec<Word>) {
    let mut spaced = String::with_capacity(text.len() + 16);
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            // A link's target is no part of the sentence.
            ']' if letters.peek() == Some(&'(') => drop(letters.find(|&end| end == ')')),
            '*' => {}
            '’' => spaced.push('\''),
            '–' | '—' | '→' | '|' => spaced += " — ",
            '(' | ')' => spaced.extend([' ', letter, ' ']),
            _ => spaced.push(letter),
        }
    }
    let mut is_in_command = false;
    for piece in spaced.split_whitespace() {
        let mark = piece.trim_end_matches(['"', '_']).chars().last();
        let mark = mark.filter(|mark| ",:;.!?".contains(*mark));
        let written =
            piece.trim_matches(|it: char| !it.is_alphanumeric() && !"-()—≤<".contains(it));
        let core = written.trim_matches('-').to_lowercase();
        let is_flag = written.starts_with('-') && !core.is_empty();
        let is_task = core.split_once(':').is_some_and(|(name, _)| is_among(name, SUBCOMMANDS));
        // A command may stand in prose: "never use git add -A".
        let opens_command = matches!(&found[..], [.., before, last]
            if last.is(NAMED) && before.is("run use not no of or and with running using ,"));
        is_in_command = (is_in_command || opens_command)
            && (is_flag || is_task || is_among(&core, SUBCOMMANDS));
        let is_tool = is_among(&core, TOOLS) && found.last().is_some_and(|last| last.is("run"));
        let path =
            Word { text: piece.trim_end_matches([',', ':', ';', '.']).into(), is_code: true };
        let is_path = piece.contains('/')
            && path.path().is_some_and(|it| it.ends_with('/') || it.contains('.'));
        let mut add = |text: &str| found.push(Word { text: text.into(), is_code: false });
        match core.as_str() {
            _ if is_in_command || is_flag && written.starts_with("--") || is_task || is_tool => {
                let start = found.pop_if(|_| is_in_command).map(|it| it.text + " ");
                let own = if is_flag { written } else { &core };
                found.push(Word { text: start.unwrap_or_default() + own, is_code: true });
            }
            _ if is_path => found.push(path),
            "" if piece.contains('❌') => add("not"),
            "" if is_among(piece, "- -- ->") => add("—"),
            "" => {}
            "e.g" | "i.e" => {
                add("eg");
                continue;
            }
            "never" | "don't" | "dont" | "mustn't" | "shouldn't" => add("not"),
            "avoid" => ["not", "avoid"].into_iter().for_each(add),
            _ => join(core, found),
        }
        if let Some(mark) = mark {
            let text = if ",:".contains(mark) { mark.into() } else { ".".into() };
            found.push(Word { text, is_code: false });
            is_in_command = false;
        }
    }
}

/// Adds a word of prose, as one with the last if the two name one thing.
fn join(word: String, found: &mut Vec<Word>) {
    let last = found.last().filter(|last| !last.is_code).map_or("", |last| &last.text);
    let joined = match (last, word.as_str()) {
        ("pull", "request") => "pr",
        ("pull", "requests") => "prs",
        ("force", "push" | "pushing") => "force-push",
        ("prior", "to") => "before",
        ("lock", "file" | "files") => "lockfiles",
        ("type", "check" | "checks" | "checking") => "typecheck",
        _ => {
            // "commit/push" lists two verbs.
            let is_list = word.split('/').all(|part| is_among(part, "commit push pr prs committing pushing commits lint test tests typecheck typing format"));
            let parts = word.splitn(if is_list { usize::MAX } else { 1 }, '/');
            return found.extend(parts.map(|text| Word { text: text.into(), is_code: false }));
        }
    };
    found.pop();
    found.push(Word { text: joined.into(), is_code: false });
}

pub fn sentences(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    words.split(|word| word.is(".")).filter(|sentence| !sentence.is_empty())
}

/// `sentence` less a label before it and a remark after it.
pub fn order(sentence: &[Word]) -> &[Word] {
    let order = sentence.split(|word| word.is("— (")).next().unwrap_or_default();
    order.rsplit(|word| word.is(":")).find(|part| !part.is_empty()).unwrap_or_default()
}

/// `command` up to its first blank to fill in.
pub fn literal(command: &str) -> String {
    let words = command.split_whitespace().take_while(|word| {
        !word.starts_with('#') && !crate::parse::shell::is_variable(word) || *word == "./..."
    });
    words.collect::<Vec<_>>().join(" ").trim_end_matches(" --").into()
}
