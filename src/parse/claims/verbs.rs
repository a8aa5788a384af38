//! Finds the verb of an English clause. No vocabulary has every verb, and most verbs are nouns too.

use super::clauses::is_cue;
use super::forms::Ending;
use super::lexicon::Class::*;
use super::tokens::{Token, has, has_term};
use crate::text::is_among;

/// Where a clause has its verb.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Predicate {
    /// First, as an order has: "Mock the database".
    Imperative,
    /// Perhaps first, in a word that is not known: "Compare floats with `Equal`".
    Guessed,
    /// At a helper or a cue: "Tests must pass".
    Helper(usize),
    /// At a light verb that agrees with a subject: "Pages go in `docs/`".
    Finite(usize),
    None,
}

/// The predicate of a clause's `tokens`, which are not empty. `has_opening` says that "In tests," or
/// the like came before them.
pub fn predicate(tokens: &[Token], has_opening: bool) -> Predicate {
    let first = &tokens[0];
    let ends_main =
        |token: &Token| matches!(token.class, When | Because | Unless | Without | Comma | Over);
    let main = tokens.split(ends_main).next().unwrap_or_default();
    let is_helper = |token: &Token| token.class == Be || (is_cue(token) && token.term != "no");
    // In "import it where the code that needs it is" the later verbs are not the clause's own.
    let opens_clause =
        |it: &Token| it.is(Place, "that") || it.class == Pronoun || it.term == "what";
    let is_own = |&at: &usize| {
        let is_nested = |it: &Token| it.text == "you" || first.is_imperative() && opens_clause(it);
        !main[..at].iter().skip(1).any(is_nested)
    };
    let helper = main.iter().position(is_helper).filter(is_own);
    let uses = main.iter().position(|token| {
        token.is(Light, "use") && matches!(token.ending, Ending::None | Ending::S)
    });
    let is_bare = first.ending == Ending::None && !first.is_code;
    // A subject is not followed by an article: "List every error that it can raise".
    let has_object = main.get(1).is_some_and(|next| {
        next.class == Article && helper.is_none_or(|at| at > 3)
            || is_among(next.text, "up out") && helper.is_none()
    });
    let is_imperative = match first.class {
        Light | Omit => first.is_imperative(),
        Verb => first.is_imperative() && (has_object || helper.or(uses).is_none()),
        Noun => is_bare && has_object,
        _ => false,
    };
    let agrees = |[noun, verb]: &[Token; 2]| {
        let endings = (noun.ending, verb.ending);
        verb.class == Light
            && !is_among(&verb.term, "run write")
            && matches!(noun.class, Noun | Weak | Verb)
            && matches!(endings, (Ending::S, Ending::None) | (Ending::None, Ending::S))
    };
    let finite = uses.or_else(|| Some(main.array_windows().position(agrees)? + 1));
    let may_be_verb = first.class == Noun
        && is_bare
        && first.text.bytes().skip(1).all(|letter| letter.is_ascii_lowercase())
        && (first.text.starts_with(char::is_uppercase) || has_opening)
        && (has(tokens, &[Article, Filler, Place, Means]) || main.iter().any(|it| it.is_code));
    match (helper, finite) {
        _ if is_imperative => Predicate::Imperative,
        _ if is_cue(first) => Predicate::Helper(0),
        (Some(at), _) => Predicate::Helper(at),
        (None, Some(at)) => Predicate::Finite(at),
        _ if may_be_verb => Predicate::Guessed,
        _ => Predicate::None,
    }
}

/// Whether `body` opens with a verb, going by the `cues` before it. `is_expected` says that the clause
/// was found to open with one.
pub fn opens_body(cues: &[Token], body: &[Token], is_expected: bool) -> bool {
    let Some(next) = body.first() else { return false };
    let takes_noun = cues.last().is_none_or(|cue| is_among(&cue.term, "no avoid need "));
    let wants_verb = is_expected || !takes_noun;
    let is_avoided = cues.last().is_some_and(|cue| cue.text.eq_ignore_ascii_case("avoid"));
    match next.class {
        // "No test plan", "no trailing comma" and "avoid inline styles" name things.
        Verb | Noun if has_term(cues, Never, "no") => {
            next.ending == Ending::Ing && !body.get(1).is_some_and(Token::is_name)
        }
        Verb if is_avoided && next.ending == Ending::None => false,
        Light | Omit => true,
        _ if next.ending == Ending::S => false,
        Verb => wants_verb || body.len() > 1,
        _ => !next.is_code && !has(cues, &[Be]) && (wants_verb || next.ending == Ending::Ing),
    }
}
