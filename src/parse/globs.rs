//! The pattern dialects of Claude Code, translated to `globset`, and the matcher for scopes.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::model::{Field, Glob, Pattern, PatternFlaw, Source};
use crate::text::closing;

/// How many patterns the braces of one rule may expand to.
pub const BRACE_BUDGET: usize = 1_000;
/// A longer pattern is taken to match nothing.
const LONGEST_PATTERN: usize = 1_024;
pub(super) const MOST_PATTERNS: usize = 2_000;

/// The patterns of a `paths` field. None at all means that the rule is not scoped.
pub fn paths_patterns(field: &Field, source: &Source) -> Vec<Pattern> {
    let mut budget = BRACE_BUDGET;
    let mut is_unscoped = true;
    let mut cursor = field.span.start;
    let written =
        field.strings.iter().flat_map(|string| split_outside_braces(string)).map(str::trim);
    let patterns: Vec<_> = written
        .filter(|written| !written.is_empty())
        .take(MOST_PATTERNS)
        .map(|written| {
            cursor += source.text[cursor..field.span.end].find(written).unwrap_or(0);
            let expanded = expand_braces(written, &mut budget);
            let mut flaw = expanded.is_none().then_some(PatternFlaw::OverBudget);
            flaw = flaw.or(written.starts_with("./").then_some(PatternFlaw::DotSlash));
            let mut globs = Vec::new();
            for choice in expanded.unwrap_or_else(|| vec![written.to_owned()]) {
                let choice = choice.trim_suffix("/**");
                is_unscoped &= matches!(choice, "" | "**");
                match gitignore_glob(choice) {
                    Ok(glob) => globs.extend(glob),
                    Err(found) => flaw = flaw.or(Some(found)),
                }
            }
            let line = source.lines.number_at(cursor);
            Pattern { written: written.to_owned(), line, globs, flaw }
        })
        .collect();
    let raw = source.text[field.span.clone()].trim();
    match &field.strings[..] {
        _ if is_unscoped => Vec::new(),
        [list] if list == raw && list.starts_with('[') && list.ends_with(']') => {
            let globs = patterns.into_iter().flat_map(|pattern| pattern.globs).collect();
            let flaw = Some(PatternFlaw::UnquotedList);
            vec![Pattern { written: list.clone(), line: field.line, globs, flaw }]
        }
        _ => patterns,
    }
}

/// Splits `text` at each comma that is not inside braces.
pub fn split_outside_braces(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth == 0
    })
}

/// What the braces in `pattern` stand for, or `None` if that is more than is left of `budget`.
pub fn expand_braces(pattern: &str, budget: &mut usize) -> Option<Vec<String>> {
    if first_braces(pattern).is_none() {
        return Some(vec![pattern.to_owned()]);
    }
    let (mut pending, mut done) = (vec![pattern.to_owned()], Vec::new());
    let mut steps = 0;
    while let Some(next) = pending.pop() {
        match first_braces(&next) {
            Some((before, choices, after)) => {
                let choices: Vec<_> = split_outside_braces(choices).collect();
                pending.extend(
                    choices.iter().rev().map(|choice| format!("{before}{}{after}", choice.trim())),
                );
            }
            None => done.push(next),
        }
        steps += 1;
        if done.len() + pending.len() > *budget || steps > 8 * BRACE_BUDGET {
            return None;
        }
    }
    *budget -= done.len();
    Some(done)
}

/// The text before, inside and after the first pair of braces.
fn first_braces(pattern: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = pattern.split_once('{')?;
    let length = closing(rest, "{", "}")?;
    (length > 0).then(|| (before, &rest[..length], &rest[length + 1..]))
}

/// Translates one line in the gitignore dialect that Claude Code uses; `None` if it can match nothing.
pub fn gitignore_glob(line: &str) -> Result<Option<Glob>, PatternFlaw> {
    let (negated, line) = line.strip_prefix('!').map_or((false, line), |rest| (true, rest));
    let (folders_only, line) = line.strip_suffix('/').map_or((false, line), |rest| (true, rest));
    if line.is_empty() || line.len() > LONGEST_PATTERN || (line.starts_with('#') && !negated) {
        return Ok(None);
    }
    let mut text = String::from(if line.contains('/') { "" } else { "**/" });
    let line =
        line.strip_suffix("/**").filter(|rest| folders_only && !rest.is_empty()).unwrap_or(line);
    let line = line.trim_prefix('/').to_lowercase();
    let mut rest = line.as_str();
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        match character {
            '\\' => {
                let Some(escaped) = rest.chars().next() else { return Ok(None) };
                text.extend(['\\', escaped]);
                rest = &rest[escaped.len_utf8()..];
            }
            '{' | '}' => text.extend(['\\', character]),
            '[' => {
                let (members, after) = rest.split_once(']').ok_or(PatternFlaw::UnclosedBracket)?;
                // `!` and `^` are ordinary members here. A slash first keeps them from negating the class.
                let guard = if members.starts_with(['!', '^']) { "/" } else { "" };
                // Nor is `[:alpha:]` a POSIX class, and with the colon doubled it no longer reads as one.
                text.extend(["[", guard, &members.replace("[:", "[::"), "]"]);
                rest = after;
            }
            _ => text.push(character),
        }
    }
    Ok(Some(Glob { text, negated, folders_only, files_only: false }))
}

/// Matches relative paths against a list of globs.
#[derive(Debug)]
pub struct Matcher {
    set: GlobSet,
    /// For each glob in the set: its index in the list, and the glob.
    members: Vec<(usize, Glob)>,
}

impl Matcher {
    /// Compiles `globs`. One that is not valid matches nothing.
    pub fn new<'a>(globs: impl IntoIterator<Item = &'a Glob>) -> Self {
        let (mut builder, mut members) = (GlobSetBuilder::new(), Vec::new());
        for (index, glob) in globs.into_iter().enumerate() {
            if let Some(compiled) = compile(&glob.text) {
                builder.add(compiled);
                members.push((index, glob.clone()));
            }
        }
        Self { set: builder.build().unwrap_or_default(), members }
    }

    /// Whether the patterns of `scope` take in the file at the absolute `path`.
    pub fn takes_in(scope: &crate::model::Scope, path: &std::path::Path) -> bool {
        path.strip_prefix(&scope.base).is_ok_and(|relative| {
            let relative = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            Self::new(scope.patterns.iter().flat_map(|pattern| &pattern.globs))
                .covering(&relative)
                .is_some()
        })
    }

    /// The index, and whether it is negated, of each glob that matches this very path, in order.
    pub fn hits(
        &self,
        lower_case_path: &str,
        is_folder: bool,
    ) -> impl Iterator<Item = (usize, bool)> {
        let members = self.set.matches(lower_case_path).into_iter().map(|hit| &self.members[hit]);
        let members = members.filter(move |(_, glob)| glob.applies_to(is_folder));
        members.map(|(index, glob)| (*index, glob.negated))
    }

    /// The index of the glob that takes in the file at `path`, by itself or through a folder above it.
    pub fn covering(&self, path: &str) -> Option<usize> {
        let path = path.to_lowercase();
        let folders = path.match_indices('/').map(|(end, _)| (&path[..end], true));
        folders.chain([(path.as_str(), false)]).find_map(|(level, is_folder)| {
            let (index, negated) = self.hits(level, is_folder).last()?;
            (!negated).then_some(index)
        })
    }
}

/// One `claudeMdExcludes` pattern: an ordinary glob over the whole absolute path.
#[derive(Debug)]
pub struct Exclude {
    set: GlobSet,
    negated: bool,
}

impl Exclude {
    /// Compiles `pattern`. One that is not valid matches nothing.
    pub fn new(pattern: &str) -> Self {
        let (negated, pattern) =
            pattern.strip_prefix('!').map_or((false, pattern), |rest| (true, rest));
        let pattern = pattern.trim_prefix("./").replace('\\', "/").replace("//", "/");
        // Only `^` negates a class here, and `x/**` takes in `x` itself.
        let pattern = groups_as_braces(&pattern).replace("[!", "[/!");
        let forms = [Some(pattern.as_str()), pattern.strip_suffix("/**")].into_iter().flatten();
        let globs = forms.filter(|form| form.len() <= LONGEST_PATTERN).filter_map(compile);
        Self { set: GlobSet::new(globs).unwrap_or_default(), negated }
    }

    /// Whether it drops the file at the absolute `path`.
    pub fn matches(&self, path: &std::path::Path) -> bool {
        self.set.is_match(path) != self.negated
    }
}

/// Rewrites `@(a|b)` and its kin as `{a,b}`.
pub fn groups_as_braces(pattern: &str) -> String {
    let (mut rewritten, mut rest) = (String::new(), pattern);
    while let Some((before, (choices, after))) =
        rest.split_once('(').and_then(|(before, rest)| Some((before, rest.split_once(')')?)))
    {
        let empty_choice = if before.ends_with(['?', '*']) { "," } else { "" };
        let before = before.trim_suffix(['@', '+', '?', '*']);
        rewritten.extend([before, "{", empty_choice, &choices.replace('|', ","), "}"]);
        rest = after;
    }
    rewritten + rest
}

pub fn compile(glob: &str) -> Option<globset::Glob> {
    GlobBuilder::new(glob)
        .literal_separator(true)
        .backslash_escape(true)
        .empty_alternates(true)
        .build()
        .ok()
}
