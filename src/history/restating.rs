//! Whether an instruction holds a rule that was stated in other words.

use crate::text::words::{stem, words};

const NEGATIONS: &[&str] =
    &["never", "not", "dont", "no", "avoid", "forbidden", "mustnt", "shouldnt"];
const FILLERS: &str = "a an the to of in on at by for from with and or is are be it its this that as do we you our \
    please now going forward future always ever must should use using make sure remember also here any all when";
/// An instruction with fewer of a rule's words is about something else.
const LEAST_PERCENT: usize = 75;

/// The stems of a text, each with whether a negation stands before it in its clause.
#[derive(Debug)]
pub struct Gist(Vec<(String, bool)>);

impl Gist {
    /// The gist of a whole instruction.
    pub fn of(text: &str) -> Self {
        let mut stems = Vec::new();
        for clause in text.split(';').flat_map(|part| part.split(". ")) {
            let mut is_negated = false;
            for word in words(clause) {
                if NEGATIONS.contains(&word.as_str()) {
                    is_negated = true;
                } else if !FILLERS.split(' ').any(|filler| filler == word) {
                    stems.push((stem(&word).into_owned(), is_negated));
                }
            }
        }
        Self(stems)
    }

    /// The gist of a rule without its reason, which an instruction need not repeat.
    pub fn of_rule(text: &str) -> Self {
        let reason = ["; ", " because ", ", since ", " so that ", " - ", " — "]
            .iter()
            .filter_map(|mark| text.find(mark))
            .min();
        Self::of(&text[..reason.unwrap_or(text.len())])
    }

    /// Whether this has most of the words of `rule`, with the same sign.
    pub fn holds(&self, rule: &Self) -> bool {
        let shared = rule.0.iter().filter(|word| self.0.contains(word)).count();
        shared > 0 && shared * 100 >= rule.0.len() * LEAST_PERCENT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paraphrase_holds_a_rule_and_its_opposite_does_not() {
        let holds = |instruction, rule| Gist::of(instruction).holds(&Gist::of_rule(rule));
        let rule = "From now on, never call `refresh` from the request path; the renewer owns it.";
        assert!(holds("Do not call `refresh()` in request paths.", rule));
        assert!(!holds("Call `refresh` from the request path.", rule));
        assert!(!holds("Never call `refresh` twice.", rule));
        assert!(holds("Use pnpm, not npm.", "Always use pnpm."));
        assert!(!holds("Use pnpm, not npm.", "Always use npm."));
    }
}
