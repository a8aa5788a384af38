//! Finds the paths and commands in instructions, with what the words around them say.
//! Nothing here knows whether they exist.

pub mod code;
mod fences;
mod finder;
pub mod identifiers;
pub mod names;
pub mod programs;
mod prose;
pub mod trees;
mod wording;

use finder::Finder;
pub use finder::MOST_MENTIONS;
pub use names::{is_placeholder, source_extension};
pub use programs::INTERPRETERS;

use crate::model::{Instruction, Kind, Mentions, Source};

/// The paths and commands in the `instructions` of `source`.
pub fn find(source: &Source, instructions: &[Instruction]) -> Mentions {
    let mut finder = Finder::new(source, instructions);
    let mut ordinal = 0;
    let in_one_fence =
        |a: &Instruction, b: &Instruction| a.kind == Kind::Code && a.block == b.block;
    for items in instructions.chunk_by(in_one_fence) {
        match items[0].kind {
            _ if finder.found.count() >= MOST_MENTIONS => break,
            Kind::Code => finder.fence(items, ordinal),
            Kind::Frontmatter => {}
            _ => {
                finder.prose(&items[0], ordinal as u32);
                finder.unmarked(&items[0], ordinal as u32);
            }
        }
        ordinal += items.len();
    }
    finder.found
}
