//! What one sentence is about, read without its file.

use super::signs::bears_meaning;
use crate::parse::claims::families::{Needs, memberships};
use crate::parse::claims::forms::{Language, plain_base};
use crate::parse::claims::lexicon::Class;
use crate::parse::claims::tokens::tokens;
use crate::text::WordList;

static LANGUAGES: WordList = WordList::new(
    "python javascript typescript golang rust java kotlin swift ruby php dart cpp csharp scala elixir \
    react vue svelte angular next.js laravel rails spring terraform docker",
);

#[derive(Debug)]
pub struct Sentence {
    pub language: Language,
    /// The words and code spans that bear its meaning, those in brackets too. Synonyms are equal.
    pub terms: Vec<String>,
    /// Whether it has a negation.
    pub is_ban: bool,
    /// The tools, libraries and programming languages that it names, as written.
    pub tools: Vec<String>,
}

impl Sentence {
    pub fn of(text: &str) -> Self {
        let text = text.replace(['(', ')'], ",");
        let (tokens, language) = tokens(&text);
        let tools = tokens.iter().filter(|token| {
            LANGUAGES.has(&token.term)
                || memberships(&token.term)
                    .iter()
                    .any(|member| matches!(member.needs, Needs::Nothing | Needs::TopicOrAlone))
                    && !token.term.contains(' ')
        });
        let terms = tokens.iter().filter_map(|token| match token.class {
            // The lexicon makes one term of words as far apart as "pattern" and "tool".
            Class::Weak if token.text.is_ascii() => Some(plain_base(token.text)),
            _ if token.is_code || bears_meaning(token) || token.term == "existing" => {
                Some(token.term.to_string())
            }
            _ => None,
        });
        Self {
            language,
            terms: terms.collect(),
            is_ban: tokens.iter().any(|token| token.class.is_negation()),
            tools: tools.map(|token| token.text.into()).collect(),
        }
    }

    pub fn is_english(&self) -> bool {
        self.language == Language::En
    }
}
