//! Files that must not be edited, staged or created, and how new ones are named.

use super::bans::Ban;
use super::sentence::{CONDITIONS, Word, has, has_only, has_pair, is_hedged};
use crate::parse::requirement::{Case, Requirement};

pub const EDITS: &str = "edit edited editing modify modified modifying change changed touch hand-edit hand-edited update overwrite alter write";
const LOCKFILES: &str = "*.lock package-lock.json pnpm-lock.yaml go.sum";
const GENERATED: &str = "generated/ __generated__/ *.gen.* *.generated.* *.pb.go *_pb2.py";

pub fn no_edit(path: &str) -> Requirement {
    let is_extension =
        path.starts_with('.') && !path.starts_with(".env") && path.rfind(['.', '/']) == Some(0);
    Requirement::NoEdit { path: if is_extension { format!("*{path}") } else { path.into() } }
}

/// What `ban` says of paths. It is `None` if its verb is about something else.
pub fn banned(Ban { phrase, rest, whole, is_order }: &Ban) -> Option<Vec<Requirement>> {
    let is_edit = has(phrase, EDITS) && *is_order;
    if !is_edit && !has(phrase, "commit stage") {
        return None;
    }
    let spans = || phrase.iter().filter(|word| word.is_code);
    let mut paths: Vec<_> = spans().filter_map(Word::path).collect();
    if spans().next().is_none() {
        paths = listed(rest);
    }
    if !is_edit {
        return Some(
            paths.into_iter().map(|path| Requirement::NoStaging { path: path.into() }).collect(),
        );
    } else if spans().any(|word| word.path().is_none()) && has(phrase, "in to inside of with") {
        // "Never change `version` in `package.json`."
        paths.clear();
    } else if spans().next().is_none() && paths.is_empty() {
        paths.extend(subject(whole));
        let is_plain = paths.is_empty() && !whole.iter().any(|word| word.path().is_some());
        let is_generated = has_pair(phrase, "generated auto-generated", "file files code");
        paths.extend(GENERATED.split(' ').filter(|_| is_plain && is_generated));
        paths
            .extend(LOCKFILES.split(' ').filter(|_| is_plain && has(phrase, "lockfile lockfiles")));
    }
    Some(paths.into_iter().map(no_edit).collect())
}

/// The paths after "never edit these:", or in brackets after it.
fn listed(rest: &[Word]) -> Vec<&str> {
    let list = rest.iter().skip(1).take_while(|word| word.is_code || word.is(", and or eg etc"));
    list.filter(|_| rest[0].is(": (")).filter_map(Word::path).collect()
}

/// The path in "`gen/` is generated. Never edit it."
fn subject(whole: &[Word]) -> Option<&str> {
    let is_table = whole.iter().filter(|word| word.is("—")).count() > 3;
    let at = whole
        .iter()
        .take(4)
        .position(|word| word.is_code)
        .filter(|&at| !is_table && !has(&whole[..at], "by from"))?;
    // In "`api` (under `gen/`)" it may be either.
    let mut remark = whole[at + 1..].iter().take_while(|word| !word.is(")"));
    let is_unclear = whole.get(at + 1)?.is("(") && remark.any(|word| word.path().is_some());
    whole[at].path().filter(|_| !is_unclear)
}

/// "Never create Markdown files."
pub fn new_files(phrase: &[Word]) -> Option<Requirement> {
    const KNOWN: &str = "proactively create add new any or , documentation markdown md readme summary files file docs";
    let spans = || phrase.iter().filter(|word| word.is_code);
    let is_markdown = has(phrase, "documentation markdown md") || spans().next().is_some();
    let is_plain =
        has_only(phrase, &[KNOWN]) && spans().all(|word| ["*.md", ".md"].contains(&&*word.text));
    (has(phrase, "create") && is_markdown && is_plain)
        .then(|| Requirement::NoNewFile { path: "*.md".into() })
}

/// What `sentence`, under `context`, demands of new files.
pub fn demanded(sentence: &[Word], context: &[Word]) -> Vec<Requirement> {
    if has(sentence, CONDITIONS) && !has(sentence, "pascalcase") || is_hedged(sentence) {
        return Vec::new();
    }
    const OF_LANGUAGE: &str = "use write always only all new in for the and must be written app application source utility code files typescript";
    let is_typescript = has(sentence, "typescript")
        && has(sentence, "use write written")
        && sentence.iter().all(|word| word.is(OF_LANGUAGE));
    let scripts = ["src/**/*.js", "src/**/*.jsx"].into_iter().filter(|_| is_typescript);
    let case = |part: &[Word]| {
        let is_of_files =
            has(part, "file files filename filenames") || has(context, "file files filenames");
        let has_example = part.iter().any(|word| word.path().is_some());
        let is_plain = has_only(
            part,
            &["use all for in are be must should name names named naming : ( ) — eg file files \
            filename filenames and folders directories source react component components kebab-case pascalcase"],
        );
        match (has(part, "component components"), has(part, "pascalcase"), has(part, "kebab-case"))
        {
            (true, true, false) if is_plain && (is_of_files || has_example) => Some(Case::Pascal),
            (false, false, true) if is_plain && is_of_files => Some(Case::Kebab),
            _ => None,
        }
    };
    let cases = sentence.split(|word| word.is(",")).filter_map(case);
    let names = cases.map(|case| Requirement::FileName { case });
    scripts.map(|path| Requirement::NoNewFile { path: path.into() }).chain(names).collect()
}
