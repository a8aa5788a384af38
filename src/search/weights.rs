//! What the index, which proposes, and the ranking, which decides, weigh alike.

use super::vocabulary::Class;

/// What a word is worth when it stands only in a heading or lead-in.
pub const CONTEXT_WEIGHT: f32 = 0.5;

pub struct Word {
    /// How much it counts in ranking; the weights add up to 1.
    pub weight: f32,
    /// How much of the question's meaning it is; these add up to a little under 1.
    pub meaning: f32,
    pub class: Class,
    pub stand_ins: Vec<StandIn>,
    /// As typed, in lower case.
    pub typed: String,
}

/// A word or phrase in the instructions that can stand for a word of the question.
pub struct StandIn {
    pub stems: Vec<String>,
    /// What it is worth in ranking, up to 1.
    pub likeness: f32,
    /// How surely it means the same, up to 1.
    pub certainty: f32,
    /// Whether it is another word, and not another way to write this one.
    pub is_synonym: bool,
}

/// From 0 up, growing ever more slowly with the number of `words`.
pub fn length(words: usize) -> f32 {
    (1.0 + words as f32 / 12.0).ln()
}

/// Slightly prefers short instructions, which are less likely to hold the words by chance.
pub fn brevity(words: usize) -> f32 {
    1.0 / (1.0 + 0.06 * length(words))
}
