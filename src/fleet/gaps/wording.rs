//! Whether another project's sentence means the same when it stands alone in this one.

use super::peers::PeerRule;
use crate::model::{CueKind, Source, Spot};
use crate::parse;
use crate::parse::kinds::{self, Sentence, names};
use crate::project::toolchain::Toolchain;
use crate::text::{ends_in_colon, is_among};

const LONGEST: usize = 200;
const FEWEST_WORDS: usize = 4;
/// A label such as "**Security**:" has at most so many words.
const MOST_LABEL_WORDS: usize = 3;

/// One way to say a rule.
#[derive(Debug, Clone)]
pub struct Wording {
    /// Empty for a command of the project's own.
    pub id: String,
    pub text: String,
    pub source: Spot,
}

impl Wording {
    /// The rule as a plain sentence, unless it is too long for one or needs what stands around it.
    pub fn of(rule: &PeerRule) -> Option<Self> {
        let is_whole = rule.is_prose && rule.text.len() <= LONGEST && !ends_in_colon(&rule.text);
        let text = is_whole.then(|| plain(&rule.text))?.filter(|text| !points_elsewhere(text))?;
        Some(Self { id: rule.id.clone(), text, source: rule.spot.clone() })
    }

    /// Whether it is an order that names no file, command, identifier or tool that the project lacks.
    /// Not every verb is known, so one that `is_common` only has to be no description.
    pub fn fits(&self, sentence: &Sentence, is_common: bool, toolchain: &Toolchain) -> bool {
        let document = parse::document(&Source::from_text(&format!("- {}", self.text)), &[]);
        let [instruction] = &document.instructions[..] else { return false };
        let origin =
            self.source.repo.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut words = self.text.split(|it: char| !it.is_alphanumeric() && !"-_".contains(it));
        let commands = document.mentions.commands.iter().map(|command| &command.words[0]);
        let paths = document.mentions.paths.iter().map(|mention| &mention.path);
        (document.cues.iter().any(|cue| cue.kind == CueKind::Order)
            || is_common && !self.describes())
            && !instruction.inlines.iter().any(|inline| inline.is_link)
            && !self.text.contains(['@', '<'])
            && names::unusual(instruction, &origin, true).is_empty()
            && !words.any(|word| word.len() > 2 && word.to_lowercase() == origin)
            && sentence.tools.iter().chain(commands).chain(paths).all(|name| toolchain.knows(name))
    }

    fn describes(&self) -> bool {
        let mut words = self.text.split(' ');
        self.text.contains([':', '`', '—', '–'])
            || self.text.contains(" - ")
            || words.clone().count() < FEWEST_WORDS
            || words.any(|word| is_among(word, "is are was has have uses contains provides runs"))
    }
}

/// Whether a heading or a lead-in limits the rule, or turns it round.
pub fn needs_context(rule: &PeerRule) -> bool {
    let below_title = rule.heading.split_once(" > ").map_or("", |(_, rest)| rest);
    ends_in_colon(&rule.lead_in) || kinds::narrows(below_title)
}

fn points_elsewhere(text: &str) -> bool {
    let lower = text.to_lowercase();
    let mut words = lower.split(|letter: char| !letter.is_alphabetic());
    let opens_so = |first| is_among(first, "instead also otherwise then but and or it they");
    words.clone().next().is_some_and(opens_so)
        || words.any(|word| is_among(word, "here there above below these those this"))
}

/// `text` without tick, label and emphasis, and with a full stop. `None` for a question or a fragment.
fn plain(text: &str) -> Option<String> {
    let text = text.trim_start_matches(['✅', ' ']).trim_start_matches("[ ] ");
    let labelled =
        text.strip_prefix("**").and_then(|rest| rest.split_once("**")).filter(|(label, rest)| {
            let is_set_off = label.ends_with(':') || rest.starts_with(':');
            let said = Sentence::of(label);
            is_set_off
                && label.split(' ').count() <= MOST_LABEL_WORDS
                && !said.is_ban
                && !kinds::narrows(label)
        });
    let text = labelled.map_or(text, |(_, rest)| rest.trim_start_matches([':', ' ']));
    let text = text.trim_start_matches("DO: ");
    let pieces = text.split('`').enumerate().map(|(at, piece)| match at % 2 {
        0 => calm(&piece.replace('*', "")),
        _ => piece.to_owned(),
    });
    let mut text =
        pieces.collect::<Vec<_>>().join("`").trim_end_matches(['!', ';', ',', ' ']).to_owned();
    let first =
        text.chars().next().filter(|first| first.is_alphabetic() && !text.ends_with('?'))?;
    text.replace_range(..first.len_utf8(), &first.to_uppercase().to_string());
    text.extend(
        (text.is_ascii() && !text.ends_with('.')
            || text.ends_with(|last: char| last.is_ascii_alphanumeric()))
        .then_some('.'),
    );
    Some(text)
}

/// `text` without the capitals that stress a word.
fn calm(text: &str) -> String {
    let stressed = "ALWAYS NEVER MUST NOT DO DON'T ONLY ALL NO SHOULD";
    let words = text.split(' ').map(|word| match is_among(word, stressed) {
        true => word.to_lowercase(),
        false => word.to_owned(),
    });
    words.collect::<Vec<_>>().join(" ")
}
