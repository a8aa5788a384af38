//! What a project's files say already.

use rustc_hash::FxHashSet;

use super::topics::Topic;
use crate::model::{Kind, Statement};
use crate::parse::kinds::{self, Sentence};
use crate::parse::mentions::trees::is_branch;
use crate::project::toolchain::Command;

/// A rule is said already if an instruction has this share of its terms, in per cent.
const SHARE_OF_TERMS: usize = 60;

#[derive(Debug, Default)]
pub struct Said {
    kinds: FxHashSet<String>,
    /// Each instruction in prose, after its heading and before its English terms, in lower case.
    prose: Vec<String>,
    terms: Vec<Vec<String>>,
    /// Each line of a fence, and each code span that may be a command, in lower case.
    commands: Vec<String>,
}

impl Said {
    pub fn add(&mut self, statements: &[Statement]) {
        self.kinds.extend(kinds::names_covered(statements).map(String::from));
        for Statement { kind, text, heading, .. } in statements {
            let lower = text.to_lowercase();
            match kind {
                Kind::Heading | Kind::Frontmatter => {}
                Kind::Code if is_branch(text) => {}
                Kind::Code => self.commands.push(lower),
                _ => {
                    let spans = lower.split('`').skip(1).step_by(2);
                    self.commands.extend(spans.filter(|span| span.contains(' ')).map(String::from));
                    let sentence = Sentence::of(text);
                    let english = if sentence.is_english() { &[][..] } else { &sentence.terms };
                    let heading = heading.rsplit(" > ").next().unwrap_or_default().to_lowercase();
                    self.prose.push(format!("{heading} {lower} {}", english.join(" ")));
                    self.terms.push(sentence.terms);
                }
            }
        }
    }

    pub fn has_kind(&self, kind: &str) -> bool {
        self.kinds.contains(kind)
    }

    pub fn has_topic(&self, topic: &Topic) -> bool {
        topic.kinds.iter().any(|kind| self.has_kind(kind))
            || self.prose.iter().any(|text| topic.is_touched_by(text))
    }

    pub fn has_sentence(&self, Sentence { terms, .. }: &Sentence) -> bool {
        self.terms.iter().any(|own| {
            terms.iter().filter(|term| own.contains(term)).count() * 100
                >= terms.len() * SHARE_OF_TERMS
        })
    }

    /// Whether the files give this command, or some other for its job.
    pub fn has_command(&self, Command { task, text, .. }: &Command) -> bool {
        let signs = || task.signs.split(", ").chain([&**text]);
        self.has_kind(&task.kind())
            || self.commands.iter().any(|command| signs().any(|sign| command.contains(sign)))
    }
}
