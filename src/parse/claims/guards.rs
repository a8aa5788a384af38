//! Bans that a permission rule or a hook could enforce, from `data/guards.txt`.

use std::sync::LazyLock;

use super::clauses::{Clause, Mood, Role, Word, terms};
use super::cues::{is_said_enforced, wording};
use super::lexicon::{Class, ENGLISH};
use super::reading::Reading;
use super::tokens::Token;
use crate::model::{CueKind, OrderCue, Polarity};
use crate::parse::sections::{phrases, sections};

const BRANCHES: [&str; 5] = ["main", "master", "develop", "trunk", "production"];
/// Words that leave a ban as absolute as it was.
const MANNER: [&str; 6] = ["directly", "manually", "git", "command", "ask", "before"];

#[derive(Debug, Default)]
struct Guard {
    label: &'static str,
    /// The clause must hold one term of each group.
    groups: Vec<Vec<String>>,
    /// Other terms that it may hold and still be about all of this.
    harmless: Vec<String>,
    needs_consent: bool,
    call: &'static str,
    rules: &'static str,
}

static GUARDS: LazyLock<Vec<Guard>> = LazyLock::new(|| {
    let terms = |line| phrases(line).map(|phrase| ENGLISH.term_of(phrase)).collect();
    let mut guards: Vec<Guard> = Vec::new();
    for (label, line) in sections(include_str!("data/guards.txt")) {
        let (field, value) = line.split_once(": ").expect("a field");
        if field.ends_with("says") {
            let groups = value.split(" + ").map(terms).collect();
            let needs_consent = field != "says";
            guards.push(Guard { label, groups, needs_consent, ..Guard::default() });
        }
        let guard = guards.last_mut().expect("a guard starts with what it says");
        match field {
            "also" => guard.harmless = terms(value),
            "call" => guard.call = value,
            "rules" => guard.rules = value,
            _ => {}
        }
    }
    guards
});

pub fn find(reading: &Reading, cues: &mut Vec<OrderCue>) {
    let first = cues.len();
    for clause in reading.clauses.iter().filter(|_| reading.frame.conditions.is_empty()) {
        let is_whole = !(reading.introduces() && clause.words.len() == 1);
        if clause.mood >= Mood::Plain && !clause.is_hedged() && is_whole {
            find_in(clause, reading.ordinal, cues);
        }
    }
    if cues.len() > first && is_said_enforced(reading) {
        cues.truncate(first);
    }
}

fn find_in(clause: &Clause, ordinal: u32, cues: &mut Vec<OrderCue>) {
    let Some((kind, words)) = banned(clause) else { return };
    let cue = |label: String, call, rules| OrderCue {
        rules,
        ..OrderCue::new(ordinal, kind, &label, call)
    };
    let mut said = terms(&words, true);
    said.retain(|term| words.len() == 1 || !MANNER.contains(term));
    said.retain(|term| kind != CueKind::Gate || *term != "ask");
    said.extend(clause.has(Class::Omit).then_some("bypass"));
    let branch = said.iter().copied().find(|term| BRANCHES.contains(term)).unwrap_or("main");
    let fill = |text: &str| text.replace("{branch}", branch);
    let first = cues.len();
    let known = GUARDS.iter().filter(|guard| kind == CueKind::Gate || !guard.needs_consent);
    // "The commit author" and "no pushes to the mirror" ban no commit or push as such.
    let is_noun = kind == CueKind::Ban
        && matches!(said[..], ["commit" | "push"])
        && !words
            .iter()
            .any(|word| word.term() == said[0] && word.role == Role::Verb || word.token.is_code);
    for guard in known.filter(|guard| !clause.is_elliptic && !is_noun && guard.matches(&said)) {
        cues.push(cue(
            fill(guard.label),
            fill(guard.call),
            phrases(guard.rules).map(fill).collect(),
        ));
    }
    if cues.len() > first {
        return;
    }
    let spans = || words.iter().filter(|word| word.token.is_code);
    let is_only = |verbs: &[&str]| {
        said.iter().all(|term| verbs.contains(term) || spans().any(|span| span.term() == *term))
    };
    let edits = |word: &Word| word.term() == "edit" && (word.role == Role::Verb || clause.is_loose);
    for &Word { token: &Token { text, .. }, role, .. } in spans() {
        if role == Role::Object && is_destructive(text) && is_only(&[]) {
            let rules = vec![format!("Bash({text}*)")];
            cues.push(cue(format!("running `{text}`"), format!("Bash({text})"), rules));
        } else if let Some(pattern) = path_pattern(text)
            && role != Role::Condition
            && words.iter().any(edits)
            && is_only(&["edit", "generate", "file", "delete", "content"])
        {
            let call = format!("Edit({})", text.trim_start_matches("./"));
            cues.push(cue(format!("editing `{text}`"), call, vec![format!("Edit({pattern})")]));
        }
    }
}

/// What the clause bans, and whether the ban is outright or lasts until the user agrees.
fn banned<'a>(clause: &Clause<'a>) -> Option<(CueKind, Vec<Word<'a>>)> {
    let (without, words): (Vec<Word>, Vec<Word>) =
        clause.words.iter().partition(|word| word.role == Role::Without);
    let asks = |words: &[Word]| words.iter().any(|word| word.token.is_consent());
    let has_before = words.iter().any(|word| word.token.is(Class::When, "before"));
    let is_firm = clause.mood == Mood::Firm;
    let skips_hook = clause.has(Class::Omit) && words.iter().any(|word| word.term() == "hook");
    let kind = match clause.stance {
        Polarity::Forbid if !is_firm && !clause.tokens.iter().any(|it| it.term == "no") => {
            return None;
        }
        Polarity::Forbid if asks(&without) => CueKind::Gate,
        Polarity::Forbid if without.is_empty() && !asks(&words) && !has_before => CueKind::Ban,
        Polarity::Require if asks(&words) && has_before => CueKind::Gate,
        // "Never skip hooks" reads as an order to run them.
        Polarity::Require if is_firm && skips_hook => CueKind::Ban,
        _ => return None,
    };
    Some((kind, words))
}

impl Guard {
    fn matches(&self, said: &[&str]) -> bool {
        let holds = |group: &[String], term: &str| group.iter().any(|known| known == term);
        self.groups.iter().all(|group| said.iter().any(|term| holds(group, term)))
            && said.iter().all(|term| {
                holds(&self.harmless, term) || self.groups.iter().any(|group| holds(group, term))
            })
    }
}

fn is_destructive(command: &str) -> bool {
    let is_literal =
        command.chars().all(|letter| letter.is_ascii_alphanumeric() || " -_:./=".contains(letter));
    let mut words = command.split([' ', ':', '/', '.', '_', '-']);
    is_literal
        && !command.contains("..")
        && (command.contains(' ') || command.starts_with("./"))
        && !command.starts_with(|first: char| first.is_ascii_uppercase() || first == '-')
        && words.any(|word| wording("destructive").any(|known| known == word))
}

/// The pattern for an `Edit` rule, if `text` is a path. It matches at any depth, because the text
/// may be relative to a package.
fn path_pattern(text: &str) -> Option<String> {
    let path = text.trim_start_matches("./");
    let is_literal =
        path.chars().all(|letter| letter.is_alphanumeric() || "-_./*".contains(letter));
    let is_extension = |(_, end)| wording("extension").any(|known| known == end);
    let is_inside = !path.starts_with('/') && !path.contains("..");
    let is_path = path.contains('/') || path.rsplit_once('.').is_some_and(is_extension);
    let anywhere = if path.contains('/') && !path.starts_with("**") { "**/" } else { "" };
    let inside = match path.rsplit('/').next() {
        Some("") => "**",
        Some(name) if !name.contains(['.', '*']) => "/**",
        _ => "",
    };
    (is_literal && is_inside && is_path).then(|| format!("{anywhere}{path}{inside}"))
}
