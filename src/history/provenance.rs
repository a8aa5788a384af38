//! Which version of a symbol first had each part of its present text.
//!
//! The unit is a run of up to three tokens. Unlike blame, this ignores layout and quotes, shares a
//! line between the commit that wrote it and one that touched it up, and needs no order of branches.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const LONGEST_RUN: usize = 3;

/// What is left of one version's work.
#[derive(Debug, Default, Clone)]
pub struct Credit {
    /// Its share of the present text, from 0 to 1.
    pub share: f32,
    /// The present lines, from 0, that it wrote most of or changed last.
    pub lines: Vec<usize>,
    /// The one of them with the most of its tokens. A comment that opens counts double, as it may say why.
    pub main_line: Option<usize>,
}

/// The words and operators of `text`. Formatters add and drop the other marks, and a comment's case makes no version.
fn tokens(text: &str) -> impl Iterator<Item = u64> {
    let is_word = |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || *byte == b'_';
    let pieces = text.as_bytes().chunk_by(move |one, next| is_word(one) && is_word(next));
    pieces
        .filter(move |piece| is_word(&piece[0]) || b"!%&+-<=>?^|~".contains(&piece[0]))
        .map(|piece| xxh3_64(&piece.to_ascii_lowercase()))
}

fn extended(run: u64, token: &u64) -> u64 {
    xxh3_64_with_seed(&token.to_le_bytes(), run)
}

/// Every run of `text`, across its lines.
fn runs(text: &str) -> Vec<u64> {
    let tokens: Vec<_> = tokens(text).collect();
    let from = |start: usize| {
        tokens[start..].iter().take(LONGEST_RUN).scan(0, |run, token| {
            *run = extended(*run, token);
            Some(*run)
        })
    };
    (0..tokens.len()).flat_map(from).collect()
}

/// The credit in `present` of each of `count` versions, oldest first, whose texts `text_of` gives.
/// `None` if one cannot be read, since a later one would get the credit for it.
pub fn credits(
    present: &str,
    count: usize,
    text_of: impl Fn(usize) -> Option<String> + Sync,
) -> Option<Vec<Credit>> {
    let mut occurrences = FxHashMap::<u64, usize>::default();
    runs(present).into_iter().for_each(|run| *occurrences.entry(run).or_default() += 1);
    // A run that stands twice does not tell which of its places is the older.
    let mut line_of = FxHashMap::default();
    for (number, line) in present.lines().enumerate() {
        let tokens: Vec<_> = tokens(line).collect();
        let own = tokens.windows(tokens.len().clamp(1, LONGEST_RUN));
        let own = own.map(|run| run.iter().fold(0, extended));
        line_of.extend(own.filter(|run| occurrences[run] == 1).map(|run| (run, number)));
    }
    let held = |version| {
        let mut held = runs(&text_of(version)?);
        held.retain(|run| line_of.contains_key(run));
        Some(held)
    };
    let held: Vec<_> = (0..count).into_par_iter().map(held).collect::<Option<_>>()?;

    let total = line_of.len() as f32;
    let mut writers = vec![Vec::new(); present.lines().count()];
    for (version, runs) in held.iter().enumerate() {
        runs.iter()
            .filter_map(|run| line_of.remove(run))
            .for_each(|line| writers[line].push(version));
    }
    let mut credits = vec![Credit::default(); count];
    let mut most = vec![0; count];
    let mut was_comment = false;
    for (line, (writers, text)) in writers.iter().zip(present.lines()).enumerate() {
        let is_comment = ["// ", "# "].iter().any(|mark| text.trim_start().starts_with(mark));
        let weight = [[2, 2], [4, 1]][usize::from(is_comment)][usize::from(was_comment)];
        was_comment = is_comment;
        for own in writers.chunk_by(usize::eq) {
            let (version, credit) = (own[0], &mut credits[own[0]]);
            credit.share += own.len() as f32 / total;
            if own.len() * 2 > writers.len() || writers.last() == Some(&version) {
                credit.lines.push(line);
                if own.len() * weight > most[version] {
                    (most[version], credit.main_line) = (own.len() * weight, Some(line));
                }
            }
        }
    }
    Some(credits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layout_takes_no_line_and_a_touch_up_shares_one() {
        let versions = [
            "def f(a):\n    return post(url, 'token', a, retries, backoff, limit)\n",
            "def f(a):\n    check(a is not None)\n    return post(url, 'token', a, retries, backoff, limit)\n",
            "def f(a):\n  check(\n    a is not None,\n  )\n  return post(url, \"token\", a, retries, backoff, limit)\n",
            "def f(a):\n  check(a is not None)\n  return post(url, \"token\", a, retries, backoff, most)\n",
        ];
        let found = credits(versions[3], 4, |at| Some(versions[at].into())).unwrap();
        let lines: Vec<_> = found.iter().map(|credit| &credit.lines[..]).collect();
        assert_eq!(lines, [&[0, 2][..], &[1], &[], &[2]]);
        assert!(credits(versions[3], 4, |at| (at > 0).then(|| versions[at].into())).is_none());
    }
}
