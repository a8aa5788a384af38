//! Text to structure. No parser here does I/O or fails: each returns what it could make out.

mod claims;
pub mod claude_markdown;
pub mod config;
pub mod copilot_imports;
pub mod editor_globs;
pub mod frontmatter;
#[cfg(test)]
mod fuzz;
pub mod gemini_imports;
pub mod globs;
pub mod guards;
mod hazards;
pub mod import_attempts;
pub mod invocations;
mod items;
pub mod json;
pub mod kinds;
pub mod manifests;
mod markdown;
pub mod mentions;
pub mod requirement;
pub mod sections;
pub mod shell;
pub mod skill_names;
pub mod skill_text;
pub mod suppressions;
pub mod tool_calls;
pub mod values;
pub mod wording;
mod yaml;

pub use claims::tokens::is_negation;
pub use items::MOST_ITEMS;
use xxhash_rust::xxh3::Xxh3;

use crate::model::{CueKind, Document, Source};

/// Identifies the code that turns files into facts. Stored results from other code are redone.
pub const VERSION: &str = env!("WHYRULE_INDEX_DIGEST");

/// The identity of the document that [`document`] would return.
pub fn document_hash(source: &Source, cuts: &[usize]) -> u128 {
    let mut hasher = Xxh3::new();
    hasher.update(VERSION.as_bytes());
    hasher.update(&source.hash.to_le_bytes());
    cuts.iter().for_each(|cut| hasher.update(&(*cut as u64).to_le_bytes()));
    hasher.digest128()
}

/// Parses a memory file. No instruction straddles one of the sorted offsets in `cuts`,
/// so each either arrives or does not.
pub fn document(source: &Source, cuts: &[usize]) -> Document {
    let frontmatter = frontmatter::parse(source);
    let instructions = items::split(source, frontmatter.as_ref(), cuts);
    let (mut claims, mut cues) = claims::read(source, &instructions);
    claims.sort_by_key(|claim| claim.ordinal);
    cues.sort_by(|a, b| (a.ordinal, a.kind, &a.label).cmp(&(b.ordinal, b.kind, &b.label)));
    cues.dedup_by(|a, b| (a.ordinal, a.kind, &a.label) == (b.ordinal, b.kind, &b.label));
    Document {
        claims,
        cues,
        hash: document_hash(source, cuts),
        hazards: hazards::find(source),
        mentions: mentions::find(source, &instructions),
        values: values::stated(source, &instructions),
        instructions,
        frontmatter,
    }
}

/// The identity of the document that [`skill_document`] would return.
pub fn skill_document_hash(source: &Source) -> u128 {
    document_hash(source, &[usize::MAX])
}

/// Parses a skill, command or subagent. Its orders hold for one task, and are not compared with
/// others, so of all claims and cues it has only the risks.
pub fn skill_document(source: &Source) -> Document {
    let frontmatter = frontmatter::parse(source);
    let instructions = items::split(source, frontmatter.as_ref(), &[]);
    let suspects = (0..).zip(&instructions).filter(|(_, item)| claims::may_be_risk(&item.text));
    let (ordinals, suspects): (Vec<u32>, Vec<_>) =
        suspects.map(|(at, it)| (at, it.clone())).unzip();
    let mut cues = if suspects.is_empty() { Vec::new() } else { claims::read(source, &suspects).1 };
    cues.retain(|cue| cue.kind == CueKind::Risk);
    cues.iter_mut().for_each(|cue| cue.ordinal = ordinals[cue.ordinal as usize]);
    Document {
        claims: Vec::new(),
        values: Default::default(),
        cues,
        hash: skill_document_hash(source),
        hazards: hazards::find(source),
        mentions: mentions::find(source, &instructions),
        instructions,
        frontmatter,
    }
}

/// Builds the vocabularies that the first document would otherwise wait for.
pub fn warm_up() {
    const SAMPLE: &str = "Always use pnpm, and run `pnpm test` on `src/a.ts` before you commit.";
    document(&Source::from_text(SAMPLE), &[]);
}
