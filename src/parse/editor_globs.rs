//! The comma-separated patterns of Cursor's `globs` and Copilot's `applyTo`. Both dialects are known
//! only from documentation, so a pattern with two plausible readings matches by either.

use super::globs::{
    BRACE_BUDGET, MOST_PATTERNS, expand_braces, gitignore_glob, groups_as_braces,
    split_outside_braces,
};
use crate::model::{Field, Glob, Pattern, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// A pattern without a slash matches at any depth.
    Cursor,
    /// Every pattern starts at the root.
    Copilot,
}

/// The patterns in `field`, whether or not the frontmatter around it is valid YAML.
pub fn patterns(field: &Field, source: &Source, dialect: Dialect) -> Vec<Pattern> {
    let raw = &source.text[field.span.clone()];
    let values: Vec<&str> = match &field.strings[..] {
        [] => raw.lines().filter_map(|line| line.split(" #").next()).collect(),
        strings => strings.iter().flat_map(|string| string.lines()).collect(),
    };
    let items = values.into_iter().map(str::trim).flat_map(|value| {
        let value = value.trim_prefix("- ");
        split_outside_braces(value.strip_circumfix('[', ']').unwrap_or(value))
    });
    let written = items
        .map(|item| item.trim().trim_matches(['"', '\'']))
        .filter(|item| !matches!(*item, "" | "null" | "~") && !item.starts_with('#'));
    let mut budget = BRACE_BUDGET;
    let pattern = |written: &str| {
        let plain = written.trim_prefix("./");
        let mut readings = vec![plain.to_owned()];
        readings.extend(plain.contains('[').then(|| plain.replace('[', "[[]")));
        readings.extend(plain.contains('(').then(|| groups_as_braces(plain)));
        readings.extend(plain.contains("**.").then(|| plain.replace("**.", "**/*.")));
        let choices = readings
            .iter()
            .flat_map(|one| expand_braces(one, &mut budget).unwrap_or(vec!["**".into()]));
        let globs = choices.filter_map(|choice| {
            let is_anchored = dialect == Dialect::Copilot && !choice.starts_with(['/', '!']);
            gitignore_glob(&if is_anchored { format!("/{choice}") } else { choice }).ok()?
        });
        located(field, source, written, globs.collect())
    };
    written.take(MOST_PATTERNS).map(pattern).collect()
}

/// The patterns in `field` as Copilot CLI was recorded to read them. Each matches a file's whole
/// path, or its name if it has no slash, and any one of them is enough.
pub fn copilot_cli_patterns(field: &Field, source: &Source) -> Vec<Pattern> {
    let mut budget = BRACE_BUDGET;
    let written = field.strings.iter().flat_map(|string| split_outside_braces(string));
    let pattern = |written: &str| {
        let plain = written.trim_prefix("./");
        let mut choices = expand_braces(plain, &mut budget).unwrap_or(vec!["**".into()]);
        choices.retain(|choice| !choice.starts_with('/') && !choice.ends_with('/'));
        if plain.starts_with('!') {
            choices.insert(0, "**".into());
        }
        let globs = choices.iter().filter_map(|choice| gitignore_glob(choice).ok()?);
        let globs = globs.map(|glob| Glob { files_only: true, ..glob }).collect();
        located(field, source, written, globs)
    };
    let written = written.map(str::trim).filter(|written| !written.is_empty());
    let mut patterns = Vec::from_iter(written.take(MOST_PATTERNS).map(pattern));
    // `!x` stands for all but x, and takes nothing away from the others.
    patterns.sort_by_key(|pattern| !pattern.written.starts_with('!'));
    patterns
}

/// The pattern `written`, on the line where `field` first has it.
fn located(field: &Field, source: &Source, written: &str, globs: Vec<Glob>) -> Pattern {
    let offset = source.text[field.span.clone()].find(written).unwrap_or(0);
    let line = source.lines.number_at(field.span.start + offset);
    Pattern { written: written.to_owned(), line, globs, flaw: None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::frontmatter;
    use crate::parse::globs::Matcher;

    fn matches(value: &str, dialect: Dialect, path: &str) -> bool {
        let source = Source::from_text(&format!("---\nglobs:{value}\n---\n"));
        let patterns = patterns(&frontmatter::parse(&source).unwrap().fields[0], &source, dialect);
        Matcher::new(patterns.iter().flat_map(|pattern| &pattern.globs)).covering(path).is_some()
    }

    #[test]
    fn every_way_of_writing_two_patterns_is_understood() {
        for value in [
            " *.py, *.ts",
            " \"*.py\", \"*.ts\"",
            " [*.py, *.ts]",
            "\n  - *.py\n  - *.ts",
            " '*.{py,ts}'",
        ] {
            assert!(matches(value, Dialect::Cursor, "a/b.ts"), "{value}");
            assert!(!matches(value, Dialect::Cursor, "a/b.rs"), "{value}");
        }
    }

    #[test]
    fn copilot_does_not_recurse() {
        assert!(matches(" '*.py'", Dialect::Copilot, "b.py"));
        assert!(!matches(" '*.py'", Dialect::Copilot, "a/b.py"));
        assert!(matches(" app/[id]/(auth)/**", Dialect::Copilot, "app/[id]/(auth)/page.tsx"));
    }
}
