//! Finds `@path` as Gemini CLI does: in the raw text, with only backticks hiding it.

use std::ops::Range;

const SPACES: [char; 4] = [' ', '\t', '\r', '\n'];

/// The imports of a text, and the stretches that hide any.
#[derive(Debug, Default)]
pub struct Scan {
    /// Each import, from its `@` to the next white space.
    pub imports: Vec<Range<usize>>,
    shielded: Vec<Range<usize>>,
}

impl Scan {
    pub fn of(text: &str) -> Self {
        let mut starts = memchr::memchr_iter(b'@', text.as_bytes()).peekable();
        let shielded = starts.peek().map_or_default(|_| between_backticks(text));
        let mut scan = Self { imports: Vec::new(), shielded };
        for at in starts {
            let is_import = (at == 0 || text[..at].ends_with(SPACES))
                && text[at + 1..]
                    .starts_with(|c: char| c.is_ascii_alphabetic() || c == '.' || c == '/')
                && scan.shield_at(at).is_none();
            if is_import {
                scan.imports
                    .push(at..text[at..].find(SPACES).map_or(text.len(), |length| at + length));
            }
        }
        scan
    }

    /// The stretch between backticks that `offset` lies in.
    pub fn shield_at(&self, offset: usize) -> Option<Range<usize>> {
        let next = self.shielded.partition_point(|span| span.end <= offset);
        self.shielded.get(next).filter(|span| span.contains(&offset)).cloned()
    }
}

/// Pairs backticks from left to right, each run with the longest partner that it can find. A run may
/// close within itself, and what a partner has left over opens the next pair.
fn between_backticks(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in memchr::memchr_iter(b'`', text.as_bytes()) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    let mut longest_from = vec![0; runs.len() + 1];
    for (index, run) in runs.iter().enumerate().rev() {
        longest_from[index] = run.len().max(longest_from[index + 1]);
    }
    let (mut pairs, mut index) = (Vec::new(), 0);
    while let Some(run) = runs.get(index).cloned() {
        let (within, across) = (run.len() / 2, run.len().min(longest_from[index + 1]));
        if across > within {
            index += 1 + runs[index + 1..].iter().take_while(|later| later.len() < across).count();
            runs[index].start += across;
        } else if within > 0 {
            runs[index].start += 2 * within;
        } else {
            index += 1;
            continue;
        }
        pairs.push(run.start..runs[index].start);
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tries each opening length in turn, as a backtracking regular expression does.
    fn by_backtracking(text: &str) -> Vec<Range<usize>> {
        let (mut pairs, mut at) = (Vec::new(), 0);
        while at < text.len() {
            let run = text[at..].bytes().take_while(|&byte| byte == b'`').count();
            let close =
                |size: usize| Some(at + 2 * size + text[at + size..].find(&"`".repeat(size))?);
            let end = (1..=run).rev().find_map(close);
            pairs.extend(end.map(|end| at..end));
            at = end.unwrap_or(at + 1);
        }
        pairs
    }

    #[test]
    fn backticks_pair_as_by_backtracking() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..5_000 {
            let text: String =
                (0..random.usize(..24)).map(|_| ['`', '`', 'a'][random.usize(..3)]).collect();
            assert_eq!(between_backticks(&text), by_backtracking(&text), "{text}");
        }
    }
}
