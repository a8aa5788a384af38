//! The topics of `topics.txt`: the rules that can move from one project to another.

use std::sync::LazyLock;

use crate::parse::kinds::Sentence;
use crate::parse::sections::{phrases, sections};

/// What a rule of any topic may mention.
const GENERAL_WORDS: &str = "code, codebase, project, repo, work, file, possible";
/// A wording may have one word that its topic does not know for so many that it does.
const KNOWN_FOR_EACH_STRAY: usize = 5;

#[derive(Debug, Default)]
pub struct Topic {
    pub heading: &'static str,
    pub kinds: Vec<&'static str>,
    pub needs: Vec<&'static str>,
    said: Vec<&'static str>,
    likes: Vec<Sentence>,
    terms: Vec<String>,
}

pub static TOPICS: LazyLock<Vec<Topic>> = LazyLock::new(|| {
    let mut all = Vec::<Topic>::new();
    let terms = |words| phrases(words).flat_map(|word| Sentence::of(word).terms);
    for (heading, line) in sections(include_str!("topics.txt")) {
        let (key, value) = line.split_once(": ").unwrap_or_default();
        match (key, all.last_mut()) {
            ("needs", Some(topic)) => topic.needs.extend(phrases(value)),
            ("said", Some(topic)) => topic.said.push(value),
            ("words", Some(topic)) => topic.terms.extend(terms(value)),
            ("like", Some(topic)) => {
                let mut like = Sentence::of(value);
                like.terms.sort_unstable();
                like.terms.dedup();
                topic.terms.extend(like.terms.clone());
                topic.likes.push(like);
            }
            _ => {
                debug_assert_eq!(key, "topic");
                let (kinds, terms) = (phrases(value).collect(), terms(GENERAL_WORDS).collect());
                all.push(Topic { heading, kinds, terms, ..Topic::default() });
            }
        }
    }
    all
});

impl Topic {
    /// Whether an instruction, given in lower case, touches on it. To be quiet, this errs on the wide side.
    pub fn is_touched_by(&self, text: &str) -> bool {
        let holds = |group: &str| group.split(", ").any(|phrase| text.contains(phrase));
        self.said.iter().any(|groups| groups.split(" + ").all(holds))
    }

    /// How well `sentence` says it, if it says that and nothing else. More is better.
    pub fn score(&self, sentence: &Sentence) -> Option<usize> {
        let known = sentence.terms.iter().filter(|term| self.terms.contains(term)).count();
        let strays = sentence.terms.len() - known;
        let likes = self.likes.iter().filter(|like| like.is_ban == sentence.is_ban);
        let shares = likes.filter_map(|like| {
            let shared = like.terms.iter().filter(|term| sentence.terms.contains(term)).count();
            (shared > 1 && shared * 5 >= like.terms.len() * 2).then_some(shared)
        });
        let shared = shares.max().filter(|_| strays * KNOWN_FOR_EACH_STRAY <= known)?;
        Some(if strays == 0 { shared * 2 } else { shared })
    }
}
