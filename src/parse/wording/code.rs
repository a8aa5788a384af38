//! Text that must not be added to source code.

use super::sentence::{Word, has_only};
use crate::parse::requirement::Requirement;
use crate::text::is_among;

const KEYWORDS: &str = "any var null enum eslint-disable debugger";

/// The code spans of a ban that are distinct enough to be told from a word or name.
pub fn banned(phrase: &[Word]) -> impl Iterator<Item = Requirement> {
    let is_other = |word: &Word| word.path().is_some() || word.command().is_some();
    phrase.iter().filter(move |word| word.is_code && !is_other(word)).filter_map(
        |Word { text, .. }| {
            let called = text.strip_suffix("()").or(text.strip_suffix("(...)"));
            let text = called.map_or(text.clone(), |name| format!("{name}("));
            let is_distinct = text.contains(['.', '(', '@', '!', '#'])
                || text.contains("::")
                || text.starts_with("as ")
                || is_among(&text, KEYWORDS)
                || text == "except:";
            let is_pattern = text.contains(['*', '…', '<', '{', '/', '~']) || text.contains("...");
            let is_searchable = !is_pattern && text.len() > 2 && text.contains(char::is_alphabetic);
            (is_distinct && is_searchable).then_some(Requirement::NoText { text })
        },
    )
}

/// The CSS classes that a ban names by their start, as in `bg-red-*`.
pub fn classes(phrase: &[Word]) -> impl Iterator<Item = Requirement> {
    let is_plain = has_only(
        phrase,
        &["use add , or and etc inline in components classes raw tailwind like directly"],
    );
    let starts = phrase.iter().filter(move |word| is_plain && word.is_code);
    let starts = starts.filter_map(|word| word.text.strip_suffix('*'));
    starts
        .filter(|start| {
            start.matches('-').count() > 1 && start.ends_with('-') && !start.starts_with('-')
        })
        .map(|start| Requirement::NoText { text: start.into() })
}
