//! The wordings that count in commit messages and conversations alike.

use xxhash_rust::xxh3::xxh3_64;

use super::prose::{Cue, Sentence, cue};
use crate::model::EventKind;

/// What a sentence's wording marks it as, and how surely.
pub type Verdict = Option<(EventKind, f64)>;
/// The words of an event, with its kind and confidence.
pub type Remark = (EventKind, f64, String);

pub static REASON: Cue = cue!(
    r"\b(?:because|so that|to avoid|to prevent|in order to|would otherwise)\b|, otherwise\b",
    r"|\b(?:since|as) (?:it|it's|they|we|this|that|there)\b|, (?:since|so) (?:the|it|this|we|that|they)\b",
);
pub static ALTERNATIVE: Cue = cue!(r"\b(?:instead of|rather than|in favou?r of)\b");
pub static HEDGE: Cue = cue!(
    r"\b(?:maybe|perhaps|probably|possibly|presumably|hopefully|i think|i guess|i suspect|i believe|not sure|seems?",
    r"|appears?|todo|for now|this time|temporar(?:y|ily)|we could|we might|i might|i could)\b",
);
pub static TRIED_IN_VAIN: Cue = cue!(
    r"(?:^|\b(?:i|we) )(?:(?:also|first|initially|originally|already|have|had) )*(?:tried|attempted) .+\b(?:but|however)\b.*",
    r"\b(?:n?ot|didn't|doesn't|couldn't|can't|wasn't|fail(?:s|ed)?|broke|breaks|slower|worse|caused?|too|unable)\b",
);
/// A sentence that leans on the one before it.
pub static LEANS: Cue = cue!(
    r"^(?:this|that|it|it's|these|they|those|so|instead|therefore|however|but|thus)\b|\bthe (?:latter|former)\b"
);
static SUPPOSES: Cue = cue!(
    r"^(?:if|when|unless|suppose|imagine|in case|for example|e\.g\.)\b|\b(?:would|could) have\b"
);

/// The plain claims among `sentences` on which `judge` has a verdict.
pub fn remarks_by(sentences: &[Sentence], judge: fn(&Sentence) -> Verdict) -> Vec<Remark> {
    let remark = |sentence: &Sentence| {
        let (kind, confidence) = judge(sentence)?;
        let is_doubtful = HEDGE.is_match(&sentence.said) || SUPPOSES.is_match(&sentence.said);
        (sentence.is_statement() && !is_doubtful).then(|| (kind, confidence, sentence.text.clone()))
    };
    sentences.iter().filter_map(remark).collect()
}

/// `sentences` on one line, without bold marks. List items seldom end in a stop, and get a semicolon.
pub fn joined<'a>(sentences: impl IntoIterator<Item = &'a Sentence>) -> String {
    let mut text = String::new();
    for sentence in sentences {
        if !text.is_empty() {
            text += if text.ends_with(['.', '!', '?', ':', ';', ',']) { " " } else { "; " };
        }
        let is_bold = sentence.text.starts_with("**") || sentence.text.contains(" **");
        text += &if is_bold { sentence.text.replace("**", "") } else { sentence.text.clone() };
    }
    text
}

pub fn event_id(parts: &[&str]) -> String {
    format!("{:016x}", xxh3_64(parts.join("\n").as_bytes()))
}
