//! When steps are due: at which moment, and after edits of what.

use super::sentence::{Word, has, has_pair, is_conditional};
use crate::parse::requirement::{Moment, Requirement};
use crate::text::is_among;

const CHANGES: &str = "change changes changing changed modify modifying modified modification modifications edit edits \
    editing update updating adding touching touch touched making make writing implementing";
const FILLERS: &str = "you the a an any all every each your to in of on under code file files source new or and , are is \
    done work anything";
const MOMENTS: [(&str, Moment); 3] = [
    ("commit commits committing", Moment::Commit),
    ("push pushes pushing", Moment::Push),
    ("pr prs", Moment::PullRequest),
];
const LANGUAGES: [(&str, &str); 6] = [
    ("go", "*.go"),
    ("rust", "*.rs"),
    ("python", "*.py"),
    ("typescript ts", "*.{ts,tsx}"),
    ("javascript js", "*.{js,jsx}"),
    ("swift", "*.swift"),
];
/// Words that say how much changed, which no path shows.
const VAGUE: &str = "one it them that this meaningful significant major large substantial big non-trivial behavior latest manual";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Due {
    pub before: Moment,
    pub after: Vec<String>,
    /// Whether a moment is stated, and not only "after changes".
    pub is_stated: bool,
}

impl Due {
    pub fn at(before: Moment) -> Self {
        Self { before, after: Vec::new(), is_stated: true }
    }

    /// In "changes to routes need `routes.yaml` and `make gen`" the path says what is meant.
    pub fn narrowed(mut self, words: &[Word]) -> Self {
        for name in &mut self.after {
            let is_it = |path: &&str| path.split(['/', '.']).any(|part| part == name);
            if let Some(path) = words.iter().filter_map(Word::path).find(is_it) {
                *name = path.into();
            }
        }
        self
    }

    pub fn step(&self, any_of: Vec<String>) -> Requirement {
        Requirement::Step { before: self.before, any_of, after: self.after.clone() }
    }
}

/// When `sentence` says that something is due. It is `None` if that has a condition which is not understood.
pub fn due(sentence: &[Word]) -> Option<Due> {
    let stated = (0..sentence.len()).find_map(|at| before(&sentence[at..]));
    let stated = stated.or_else(|| of_title(sentence).map(Due::at));
    let opens = |&at: &usize| {
        let is_pair = at > 1 && sentence[at - 2].is("before") && sentence[at - 1].is("and");
        sentence[at].is("after when whenever if")
            && (is_pair || at == 0 || !sentence[at - 1].is("or and"))
            || at == 0 && sentence[0].is("changes")
    };
    let Some(start) = (0..sentence.len()).find(opens) else {
        return stated.filter(|_| !is_conditional(sentence));
    };
    let ends = |word: &Word| word.is(", : — ( ) run before always require requires");
    let clause = sentence[start..].split(ends).next().unwrap_or_default();
    if has(clause, "not") {
        return None;
    } else if has(clause, "done finished completing finishing")
        && subjects(&clause[1..], "finished completing finishing task tasks with")?.is_empty()
    {
        return Some(Due::at(Moment::Finish));
    }
    // In "after schema changes to update the docs" the purpose is no part of what changed.
    let purpose = (3..clause.len()).find(|&at| {
        clause[at].is("to")
            && clause[at - 1].is(CHANGES)
            && !clause[at - 2].is(FILLERS)
            && !clause[at - 2].is(CHANGES)
    });
    let clause = &clause[..purpose
        .filter(|_| clause.iter().all(|word| word.path().is_none()))
        .unwrap_or(clause.len())];
    let after = subjects(&clause[1..], "").filter(|_| has(clause, CHANGES))?;
    // "After each change" has passed by the commit, and "if code changed" names no time.
    let implied =
        if after.is_empty() && clause[0].is("if") { Moment::Finish } else { Moment::Commit };
    let before = stated.as_ref().map_or(implied, |it| it.before);
    Some(Due { before, after, is_stated: stated.is_some() })
}

/// The moment that `words` open with, as in "before committing Go code".
fn before(words: &[Word]) -> Option<Due> {
    let rest = words.split_first().filter(|(first, _)| first.is("before"))?.1;
    let ends = |word: &Word| {
        word.is(", : — ( ) run always ensure make to so with verify check if when")
            || word.command().is_some_and(|it| !it.starts_with("git "))
    };
    let clause = rest.split(ends).next()?;
    let is_end = has(clause, "finish finishing handoff handing concluding")
        || has(clause, "done complete completed completing completion finished")
            && !has(clause, "review");
    const OPENING: &str = "you every each any a an the creating create opening open submitting submit making raising git";
    let at = clause.iter().position(|word| !word.is(OPENING)).unwrap_or_default();
    let event = clause.get(at)?.text.trim_start_matches("git ");
    let moment = MOMENTS.iter().find(|(names, _)| is_among(event, names));
    let Some(&(_, before)) = moment else {
        let is_submitted = has(clause, "submitting") && subjects(clause, OPENING)?.is_empty();
        return is_end
            .then_some(Moment::Finish)
            .or(is_submitted.then_some(Moment::PullRequest))
            .map(Due::at);
    };
    const OTHERS: &str = "push pushing commit commits committing pr opening creating submitting checklist required remote";
    let object = clause[at + 1..].split(|word| word.is("otherwise")).next()?;
    Some(Due { after: subjects(object, OTHERS)?, ..Due::at(before) })
}

/// The moment in a title such as "Pre-commit checklist".
fn of_title(words: &[Word]) -> Option<Moment> {
    let is_end = has_pair(words, "end", "of") && has(words, "task tasks")
        || words.len() < 5 && has_pair(words, "of", "done");
    let is_list = words.len() < 6
        && has(words, "checklist checks steps requirements verification validation gate workflow");
    let titles = [
        ("pre-commit", Moment::Commit),
        ("pre-push", Moment::Push),
        ("pre-pr pr", Moment::PullRequest),
    ];
    let title = titles.into_iter().find(|(names, _)| is_list && has(words, names));
    title
        .filter(|it| it.1 != Moment::PullRequest || !has(words, "workflow checks"))
        .map(|it| it.1)
        .or(is_end.then_some(Moment::Finish))
}

/// What `words` say was changed: none for any code, and `None` if no path would show it.
fn subjects(words: &[Word], also: &str) -> Option<Vec<String>> {
    let paths: Vec<_> = words.iter().filter_map(Word::path).map(str::to_owned).collect();
    let names =
        words.iter().filter(|word| !word.is(CHANGES) && !word.is(FILLERS) && !word.is(also));
    let names: Vec<_> = names.map(|word| word.text.to_lowercase()).collect();
    let language =
        |name: &String| LANGUAGES.iter().find(|it| is_among(name, it.0)).map(|it| it.1.to_owned());
    let is_name = |name: &String| name.chars().all(char::is_alphanumeric) && !is_among(name, VAGUE);
    match names.iter().map(language).collect() {
        _ if !paths.is_empty() => Some(paths),
        Some(globs) => Some(globs),
        None => (names.len() <= 2 && names.iter().all(is_name)).then(|| vec![names.join(" ")]),
    }
}
