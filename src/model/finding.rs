//! What the checks report.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use super::Place;

spelt_enum! {
    /// How bad a finding is, worst first.
    #[derive(Default)]
    pub enum Severity {
        /// Text that was plainly meant to arrive does not.
        Error,
        /// Text arrives but is false, contradicted or not guaranteed; or it is lost, perhaps on purpose.
        #[default]
        Warning,
        /// Worth knowing.
        Note,
    }
}

spelt_enum! {
    /// The mildest severity that fails a check.
    pub enum FailOn {
        /// Errors fail it.
        Error,
        /// Warnings do too.
        Warning,
        /// Any finding does.
        Note,
        /// Nothing does.
        Never,
    }
}

spelt_enum! {
    /// The first thing that stands between an instruction and its being followed, least serious first.
    #[non_exhaustive]
    pub enum Verdict {
        /// It arrives at launch, and no check finds fault with it.
        Clear,
        /// It arrives only after certain reads.
        OnDemand,
        /// It arrives, but only a hook or a deny rule could guarantee it, or it is too vague to check.
        NotGuaranteed,
        /// It arrives, but another error or warning bears on it, such as an import in it that fails.
        Faulty,
        /// It arrives, but names a path or command that is gone.
        Stale,
        /// It arrives, but something else says otherwise.
        Contradicted,
        /// It arrives only with other files than those asked about.
        NotForFile,
        /// It never arrives.
        Never,
    }
}

spelt_enum! {
    /// What a built-in rule's header says about its findings, for the code that passes them on.
    pub enum Tag {
        /// The related places are the other side of the fault: hiding either side settles it.
        TwoSided,
        /// Text does not arrive, which is worth telling at the start of a conversation.
        Loss,
        /// The message quotes no instruction, and so may be about a denied file.
        QuotesNothing,
        /// The message may quote text that the agent withholds, and so is not for a model.
        QuotesHidden,
        /// A command cannot run, which an edit to any manifest can cause.
        Command,
        /// It is about text in a comment, which a suppression is not.
        Comment,
        /// The text is unsafe to pass on.
        Unsafe,
        /// It is about the length of a file, and explains no line of it.
        Length,
    }
}

impl FailOn {
    /// Whether a finding of this severity fails.
    pub fn covers(self, severity: Severity) -> bool {
        self != Self::Never && severity as u8 <= self as u8
    }
}

/// One fault in one place.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id.
    pub rule: String,
    /// How bad it is.
    pub severity: Severity,
    /// What is wrong here.
    pub message: String,
    /// The file, as an absolute path.
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    /// The line that the subject stands on.
    pub line: u32,
    /// The bytes of the subject in the file, or else of the line. The store does not keep them.
    #[serde(skip)]
    pub span: Option<std::ops::Range<usize>>,
    /// The agent's behaviour that makes this a fault.
    pub mechanic: String,
    /// How to mend it.
    pub fix: String,
    /// Takes the place of a fix that names `enforce`, if the line can be no guard.
    #[serde(skip)]
    pub(crate) fix_without_guard: Option<String>,
    /// Other places that are involved.
    pub related: Vec<Place>,
    /// The text on the line that is at fault.
    pub subject: Option<String>,
    /// What can stand in place of the subject without changing the meaning.
    pub replacement: Option<String>,
    /// The source line, shortened around the subject if it is long.
    pub snippet: Option<String>,
    /// The source line of each related place, where there is one to show.
    #[serde(skip)]
    pub related_snippets: Vec<Option<String>>,
    /// The files that the finding concerns from their first line to their last.
    #[serde(skip)]
    pub whole_files: Vec<PathBuf>,
    /// The path or script that a stale finding misses.
    #[serde(skip)]
    pub target: Option<String>,
    /// The commit that took that away, if git's history shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removed_by: Option<super::Removal>,
}

impl Finding {
    /// Whether the finding bears on any of these lines of `path`, from either side.
    pub fn concerns(&self, path: &Path, lines: std::ops::RangeInclusive<u32>) -> bool {
        (self.path == path && lines.contains(&self.line))
            || self.whole_files.iter().any(|whole| whole == path)
            || self.related.iter().any(|place| place.path == path && lines.contains(&place.line))
    }
}

/// Something that whyrule could not read or finish. The rest of the run goes on.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, serde::Deserialize)]
pub struct Problem {
    /// The file or folder.
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    /// The cause.
    pub message: String,
}

/// Serialises a path even if it is not valid Unicode.
pub fn lossy_path<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
