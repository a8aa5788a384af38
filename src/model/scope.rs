//! The patterns that limit a rule to some files.

use std::path::PathBuf;

/// A rule's patterns, translated from its agent's dialect.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scope {
    /// The folder that the patterns are relative to.
    pub base: PathBuf,
    /// The patterns in order; a later one overrides an earlier one.
    pub patterns: Vec<Pattern>,
}

impl Scope {
    /// Whether a list of patterns, as they are written, takes in every file.
    pub fn is_everything<'a>(mut written: impl Iterator<Item = &'a str> + Clone) -> bool {
        written.clone().any(|pattern| matches!(pattern.trim(), "**" | "**/*" | "*"))
            && !written.any(|pattern| pattern.trim().starts_with('!'))
    }
}

spelt_enum! {
    /// What keeps a pattern from matching the files that its author meant.
    pub enum PatternFlaw {
        /// Its braces expand to more than the agent allows.
        OverBudget,
        /// It has a `[` without a `]`.
        UnclosedBracket,
        /// It starts with `./`, which no path does.
        DotSlash,
        /// Its brackets are read as a class of characters, although a folder has them in its name.
        LiteralBrackets,
        /// It is a list that is not valid YAML, so the brackets became part of it.
        UnquotedList,
    }
}

/// One pattern as its author wrote it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pattern {
    pub written: String,
    pub line: u32,
    /// What it expands to.
    pub globs: Vec<Glob>,
    pub flaw: Option<PatternFlaw>,
}

/// A lower-case glob in `globset` syntax, matched against a whole lower-case relative path.
/// A folder that matches takes everything below it along.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Glob {
    pub text: String,
    /// Whether a match takes the path back out.
    pub negated: bool,
    /// Whether only a folder can match.
    pub folders_only: bool,
    /// Whether only a file can match, so that no folder takes anything along.
    pub files_only: bool,
}

impl Glob {
    /// Whether it can match a folder, or else a file.
    pub fn applies_to(&self, is_folder: bool) -> bool {
        if is_folder { !self.files_only } else { !self.folders_only }
    }
}

/// What one pattern matches in the project.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PatternReach {
    /// The rule's real path.
    pub rule: PathBuf,
    pub pattern: Pattern,
    /// How many files it matches; an ignored folder that it could reach counts as one.
    pub matches: usize,
    /// A pattern close to it that does match, if it matches nothing.
    pub suggestion: Option<String>,
}
