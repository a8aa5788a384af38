//! The rules, and the runner that turns their rows into findings. Each rule is one file in `builtin/`.

mod custom;
mod needs;
mod rule;
mod run;

use std::sync::LazyLock;

pub use custom::{Fault, Found, run_guarded};
use include_dir::{Dir, include_dir};
pub use needs::{prepare, run_if_needed};
pub use rule::{Example, ExampleFile, Rule};
pub use run::{DEFAULT_OVERLAP, run};

use crate::model::{Error, Finding, Result, Tag, Verdict};
use crate::text::closest;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/check/rules/builtin");

/// Each group's prefix and title, root causes first.
pub const GROUPS: &[(&str, &str)] = &[
    ("LOAD", "Loading: files that do not arrive"),
    ("IMPORT", "Imports: `@path` that brings in nothing, or the wrong thing"),
    ("REACH", "Reach: text that is dropped from a file that arrives"),
    ("SCOPE", "Scoping: rules that load never, or always"),
    ("SKILL", "Skills, commands and subagents: what the model is not offered"),
    ("SAFE", "Safety: what should not be in a memory file"),
    ("CONFLICT", "Conflicts: instructions that disagree"),
    ("ENFORCE", "Enforceability: instructions that are stale or not guaranteed"),
    ("WEIGHT", "Weight: more text than the model heeds"),
];

/// The built-in rules, by group and number.
pub fn catalogue() -> &'static [Rule] {
    static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
        let parse = |file: &include_dir::File| {
            let parsed = Rule::parse(file.contents_utf8().unwrap_or_default());
            parsed.unwrap_or_else(|(line, fault)| panic!("{:?}:{line}: {fault}", file.path()))
        };
        let mut rules: Vec<_> = FILES.files().map(parse).collect();
        rules.sort_by(|a, b| (group_rank(&a.id), &a.id).cmp(&(group_rank(&b.id), &b.id)));
        rules
    });
    &RULES
}

/// The built-in rules whose header has `tag`.
pub fn tagged(tag: Tag) -> impl Iterator<Item = &'static Rule> {
    catalogue().iter().filter(move |rule| rule.tags.contains(&tag))
}

/// Drops each finding whose lines are reported by a rule that its header names under `unless`.
pub fn drop_needless(findings: &mut Vec<Finding>) {
    let place = |one: &Finding| (one.path.clone(), one.line, one.related.clone());
    for rule in catalogue().iter().filter(|rule| rule.unless.is_some()) {
        let others = findings
            .iter()
            .filter(|one| rule.unless.iter().any(|ids| ids.split(", ").any(|id| id == one.rule)));
        let reported = rustc_hash::FxHashSet::from_iter(others.map(place));
        findings.retain(|one| one.rule != rule.id || !reported.contains(&place(one)));
    }
}

impl Finding {
    /// Whether it is from a built-in rule whose header has `tag`.
    pub(crate) fn is(&self, tag: Tag) -> bool {
        tagged(tag).any(|rule| rule.id == self.rule)
    }

    /// What it makes of the instruction that it concerns.
    pub(crate) fn verdict(&self) -> Verdict {
        let verdict =
            catalogue().iter().find(|rule| rule.id == self.rule).and_then(|rule| rule.verdict);
        verdict.filter(|(_, least)| self.severity <= *least).map_or(Verdict::Clear, |found| found.0)
    }
}

/// The one of `rules` with this id, in any case.
pub fn find_among<'a>(rules: impl Iterator<Item = &'a Rule> + Clone, id: &str) -> Result<&'a Rule> {
    rules.clone().find(|rule| rule.id.eq_ignore_ascii_case(id)).ok_or_else(|| {
        let hint = closest(id, rules.map(|rule| rule.id.as_str()));
        let hint = hint
            .map_or("`whyrule rules` lists them".into(), |near| format!("did you mean {near}?"));
        Error::Usage(format!("there is no rule `{id}`; {hint}"))
    })
}

/// Whether `id` has the form of a built-in id, or nearly: the name of a group, then digits.
pub fn looks_built_in(id: &str) -> bool {
    let group = id.trim_end_matches(|character: char| character.is_ascii_digit());
    closest(group, GROUPS.iter().map(|(prefix, _)| *prefix)).is_some()
}

/// Where the rule's group stands in [`GROUPS`].
pub fn group_rank(id: &str) -> usize {
    GROUPS.iter().position(|(prefix, _)| id.starts_with(prefix)).unwrap_or(GROUPS.len())
}
