//! Conventions for commit messages, pull requests and the names of branches.

use super::sentence::{CONDITIONS, Word, has, has_pair, is_hedged, sentences, without_remarks};
use crate::parse::requirement::{ATTRIBUTION, Form, Message, Requirement};
use crate::text::is_among;

const COMMITS: &str = "commit commits committing";
const TYPES: &str = "feat fix docs chore refactor test perf ci build style";
/// A longer sentence that shows a format tells a story, and sets no convention.
const LONGEST_FORMAT: usize = 32;
const PARTS: &str = "title titles description descriptions body bodies";
const TRAILERS: &str = "co-authored-by signed-off-by assisted-by";

/// The conventions in `all`, which stands under `context`: its nearest heading and its lead-in.
pub fn find(all: &[Word], context: &[Word]) -> Vec<Requirement> {
    let mut found = Vec::new();
    for sentence in sentences(all) {
        let main = without_remarks(sentence);
        let is_of_any = has_pair(&main, "when if", "committing posting creating writing asked");
        if is_hedged(&main)
            || has(&main, CONDITIONS) && !is_of_any
            || has(&main, "unless except generates warns")
        {
            continue;
        }
        let around = |named: &dyn Fn(&[Word]) -> Vec<Message>| {
            [sentence, context, if has(sentence, "subject summary title") { all } else { &[] }]
                .into_iter()
                .map(named)
                .find(|it| !it.is_empty())
                .unwrap_or_default()
        };
        let is_negated = has(&main, "not no without");
        for of in around(&with_subjects) {
            found.extend(forms(sentence).map(|form| Requirement::Subject { of, form }));
        }
        let (mut messages, texts) = (around(&messages), texts(sentence));
        if messages.is_empty() && texts.iter().any(|(text, _)| is_among(text, TRAILERS)) {
            messages.push(Message::Commit);
        }
        let is_demand = has(sentence, "always must every all")
            && has(sentence, "include add append end have carry")
            && !is_negated;
        for (of, (text, is_banned)) in
            messages.iter().flat_map(|&of| texts.iter().map(move |it| (of, it)))
        {
            let text = text.clone();
            // A trailer is part of a commit, and of no other message.
            if *is_banned && (of == Message::Commit || !is_among(&text, TRAILERS)) {
                found.push(Requirement::MessageLacks { of, text });
            } else if is_demand && text != "generated with" {
                found.push(Requirement::MessageHas { of, text });
            }
        }
    }
    found
}

/// The format that a line in a fence shows under `context`.
pub fn of_code(line: &str, context: &[Word]) -> Vec<Requirement> {
    let is_format =
        ["<type>", "type(", "type:", "type["].iter().any(|start| line.starts_with(start));
    let is_example = has(context, "conventional")
        && line.split([':', '(']).next().is_some_and(|it| is_among(it, TYPES));
    let subjects = with_subjects(context)
        .into_iter()
        .filter(|_| is_format && line.contains(':') || is_example);
    subjects.map(|of| Requirement::Subject { of, form: Form::Conventional }).collect()
}

/// The texts that `sentence` says a message has or lacks, each with whether a ban comes before it.
fn texts(sentence: &[Word]) -> Vec<(String, bool)> {
    // "Agents not acting for us must …" bans nothing.
    let opens_ban = |&at: &usize| {
        let verb = sentence.get(at + 1);
        sentence[at].is("no without")
            || sentence[at].is("not")
                && verb.is_some_and(|it| {
                    it.is("add include append mention put use attribute credit list sign")
                })
    };
    let ban = (0..sentence.len()).find(opens_ban);
    let is_of_ai =
        has(sentence, "claude ai tool tools assistant agent llm yourself codex tools/ai");
    let each = |(at, word): (usize, &Word)| {
        let lower = word.text.to_lowercase();
        let next = sentence.get(at + 1).map_or("", |next| next.text.as_str());
        let trailer = TRAILERS.split(' ').find(|name| lower.starts_with(name));
        let is_credit = word.is("ai-generated")
            || is_of_ai && word.is("attribution attributions signature signatures mention mentions credit co-author");
        let text = match (lower.as_str(), next) {
            _ if is_credit => ATTRIBUTION,
            ("co-author" | "co-authors", _) => "co-authored-by",
            ("generated", "with" | "by") => "generated with",
            (code, _) if code.contains("generated with") => "generated with",
            ("test", "plan") => "test plan",
            ("em", "dash" | "dashes") | ("em-dash" | "em-dashes", _) => "—",
            _ => trailer?,
        };
        Some((text.to_owned(), ban.is_some_and(|ban| ban < at)))
    };
    sentence.iter().enumerate().filter_map(each).collect()
}

fn messages(words: &[Word]) -> Vec<Message> {
    let is_comment = has(words, "comment comments") && has(words, "github pr prs issues");
    let is_request = if is_comment { has_pair(words, "pr", PARTS) } else { has(words, "pr prs") };
    let named = [
        (has(words, COMMITS), Message::Commit),
        (is_request, Message::PullRequest),
        (is_comment, Message::Comment),
    ];
    named.into_iter().filter_map(|(is, of)| is.then_some(of)).collect()
}

/// The messages whose subjects `words` may speak of.
fn with_subjects(words: &[Word]) -> Vec<Message> {
    let is_title = has_pair(words, "pr", "title titles");
    // "PR titles follow Conventional Commits" says nothing of commits.
    let is_commit = words.iter().enumerate().any(|(at, word)| {
        word.is(COMMITS) && !(is_title && at > 0 && words[at - 1].is("conventional"))
    });
    [(is_commit, Message::Commit), (is_title, Message::PullRequest)]
        .into_iter()
        .filter_map(|(is, of)| is.then_some(of))
        .collect()
}

fn forms(sentence: &[Word]) -> impl Iterator<Item = Form> {
    let is_negated = |names| {
        sentence
            .split(|word| word.is(","))
            .any(|part| has(part, names) && has(part, "not no without"))
    };
    let kind = |word: &Word| {
        word.text.split([':', '(']).next().unwrap_or_default().trim_matches(['<', '>']).to_owned()
    };
    let typed = || sentence.iter().filter(|word| word.is_code && word.text.contains(':'));
    let is_format = typed().any(|word| kind(word) == "type") && !has(sentence, "from renames")
        || typed().filter(|word| is_among(&kind(word), TYPES)).count() >= 3;
    let is_named = has_pair(sentence, "conventional semantic", "commit commits format prefixes")
        || has(sentence, "conventional-commit conventional-commits");
    let is_refused = sentence
        .iter()
        .take_while(|word| !word.is("conventional") && !word.is_code)
        .any(|word| word.is("not no"));
    let is_of_body =
        has(sentence, "body wrap scope scopes branch") && !has(sentence, "subject title");
    // Of "50 characters, and 72 at most" the wider limit is the firm one.
    let numbers = sentence.iter().filter_map(|word| {
        word.text
            .trim_start_matches(['≤', '<', '='])
            .split('-')
            .rev()
            .find_map(|it| it.parse().ok())
    });
    let longest = numbers.max().filter(|_| sentence.iter().any(|word| word.text.contains("char")));
    let is_limit = has(sentence, "under max maximum most within less limit fewer exceed")
        || sentence.iter().any(|word| !word.is_code && word.text.starts_with(['≤', '<']));
    let is_alone = (has(sentence, "one-line single-line 1-line")
        || has_pair(sentence, "single", "line"))
        && has(sentence, "message messages")
        && !has(sentence, "subject summary first followed optional");
    [
        ((is_format && sentence.len() <= LONGEST_FORMAT || is_named) && !is_refused)
            .then_some(Form::Conventional),
        (has(sentence, "lowercase lower-case")
            && sentence.iter().all(|word| word.path().is_none())
            && !is_negated("lowercase lower-case")
            && !is_of_body
            && !has(sentence, "type types preferably"))
        .then_some(Form::LowerCase),
        is_alone.then_some(Form::Alone),
        (is_negated("period") && !is_of_body).then_some(Form::NoFullStop),
        longest.filter(|&most| is_limit && !is_of_body && most >= 40).map(Form::Longest),
    ]
    .into_iter()
    .flatten()
}

/// Whether `words` announce how branches are named.
pub fn is_about_branch_names(words: &[Word]) -> bool {
    let is_label = words.first().is_some_and(|first| first.is("branch branches"))
        && words.get(1).is_none_or(|next| next.is(": from"))
        || has(words, "branch branches")
            && words.len() < 16
            && has(words, "create use typed")
            && words.iter().any(|word| {
                word.is_code
                    && is_among(word.text.split('/').next().unwrap_or_default(), "feat feature")
            });
    let is_naming = has_pair(
        words,
        "branch branches",
        "name names naming named prefix prefixes prefixed convention conventions",
    ) || has_pair(words, "name prefix", "branch branches")
        || has(words, "branch branches")
            && words
                .iter()
                .any(|word| word.is_code && word.text.contains(" -b ") && word.text.contains('<'));
    (is_label || is_naming) && !has(words, "not if") && !is_hedged(words)
}

/// The prefixes of the branch names in `words`: none if any will do, and `None` if there is no name.
pub fn branch_prefixes(words: &[Word]) -> Option<Vec<String>> {
    let names = words.iter().take_while(|word| !word.is("not")).filter(|word| word.is_code);
    let names = names.filter_map(|word| word.text.rsplit(' ').next()?.split_once('/'));
    let prefixes: Vec<_> =
        names.map(|(prefix, _)| prefix).filter(|prefix| *prefix != "origin").collect();
    let is_open = has(words, "eg etc example examples like")
        || prefixes.iter().any(|prefix| {
            !prefix.chars().all(char::is_alphanumeric)
                || is_among(prefix, "type username user name")
        });
    (!prefixes.is_empty() && !has(words, "exempt except"))
        .then(|| prefixes.iter().filter(|_| !is_open).map(|prefix| format!("{prefix}/")).collect())
}
