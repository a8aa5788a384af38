//! Finds the sentences that give a reason. A missing event costs little and a wrong one teaches
//! something false, so what is in doubt is left out.

mod anchors;
mod commit;
mod conversation;
mod cues;
mod explanation;
mod model;
mod passwords;
mod prose;
mod signals;
mod user;

pub use commit::{Purpose, of_commit, purpose};
pub use conversation::{Kept, of_conversation};
pub use explanation::{Explanation, Topic, explanation, mentions, subject};
pub use prose::is_code;
pub use user::{is_standing, main_sentence};

#[cfg(test)]
mod tests;
