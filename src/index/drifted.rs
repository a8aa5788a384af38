//! Reads the near-copies that the comparison proposes, says how each differs, and drops those that
//! are alike by chance.

use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::{ComparedText, Variant};
use super::likeness::in_order;
use crate::model::{ClaimKind, Difference, DriftUnit, Kind, Result, Sketch, Statement};
use crate::parse::kinds::{self, Named};
use crate::store::Database;

/// A shorter instruction is another instruction once a word of it changes.
const FEWEST_WORDS: usize = 4;
/// Of a shorter one, each project that says such a thing has a wording of its own.
const WORDS_OF_A_SENTENCE: usize = 7;
/// Two people seldom write a line this long alike.
const WORDS_THAT_SHOW_COPYING: usize = 12;
/// Nor do they write so many equal rules of at least so many words.
const SHARED_RULES: (usize, usize) = (3, 5);
/// So many copies of each version are looked at for a common origin.
const MOST_COPIES_READ: usize = 4;
/// So many of the versions that resemble each other are tried as the original of the rest.
const MOST_ORIGINALS: usize = 3;

/// How alike a rewording must be to an instruction in so many repositories to count as its copy.
/// Without the evidence of other copies, the likeness may be chance.
fn least_likeness(repos: u32) -> f32 {
    match repos {
        1 => 0.82,
        2 => 0.78,
        _ => 0.7,
    }
}

/// One version of an instruction.
struct Version<'a> {
    copies: &'a [Variant],
    statement: Statement,
    named: Vec<Named>,
    words: Vec<u16>,
    is_turned: bool,
}

/// Those of `variants` that have drifted, each with its difference. They come family by family.
pub fn confirmed(
    database: &Database,
    variants: &[Variant],
    texts: &[(ComparedText, Vec<Sketch>)],
) -> Result<Vec<Variant>> {
    let mut origins = Origins::of(texts);
    let mut kept = Vec::new();
    for family in variants.chunk_by(|a, b| (a.unit, a.majority.0) == (b.unit, b.majority.0)) {
        if family[0].unit == DriftUnit::File {
            kept.extend_from_slice(family);
            continue;
        }
        let versions = family.chunk_by(|a, b| a.version == b.version);
        let versions = versions.filter_map(|copies| Version::read(database, copies).transpose());
        let mut versions = versions.collect::<Result<Vec<_>>>()?;
        // A bad example does not speak for an order that as many repositories have.
        versions.sort_by_key(|it| (std::cmp::Reverse(it.copies[0].repos), it.is_turned));
        // Those that are no copies of the first may be copies of each other.
        for _ in 0..MOST_ORIGINALS.min(versions.len()) {
            let (usual, start) = (versions.remove(0), kept.len());
            versions.retain(|own| {
                let Some(difference) = own.drift_from(&usual, &mut origins) else { return true };
                kept.extend(own.against(&usual, Some(difference)));
                false
            });
            if kept.len() > start {
                kept.extend(usual.against(&usual, None));
            }
            if versions.len() < 2 {
                break;
            }
        }
    }
    Ok(kept)
}

impl<'a> Version<'a> {
    /// `None` if another process has dropped its text meanwhile.
    fn read(database: &Database, copies: &'a [Variant]) -> Result<Option<Self>> {
        Ok(read(database, copies[0].at)?.map(|(statement, is_turned)| Self {
            named: kinds::named(&statement, is_turned),
            words: kinds::words(&statement),
            copies,
            statement,
            is_turned,
        }))
    }

    fn against(
        &self,
        usual: &Self,
        difference: Option<Difference>,
    ) -> impl Iterator<Item = Variant> {
        let majority = (usual.copies[0].version, in_order(&self.words, &usual.words));
        self.copies.iter().map(move |copy| Variant { majority, difference, ..*copy })
    }

    /// How it differs from `usual`, unless the two are merely alike.
    fn drift_from(&self, usual: &Self, origins: &mut Origins) -> Option<Difference> {
        let difference = kinds::difference(&usual.named, &self.named);
        let repos = usual.copies[0].repos;
        let words = self.words.len().min(usual.words.len());
        let likeness = in_order(&self.words, &usual.words);
        let is_near = words >= FEWEST_WORDS && likeness >= least_likeness(repos);
        let is_copy =
            words >= WORDS_THAT_SHOW_COPYING || origins.is_common(self.copies, usual.copies);
        let is_command = usual.statement.kind == Kind::Code;
        let is_order = usual.is_order() || self.is_order();
        let (ours, theirs) = (self.subject(), usual.subject());
        let has_drifted = match difference {
            Difference::Wording => {
                // One more term only spells the same thing out.
                let changed = (self.words.len() + usual.words.len()) as f32 * (1.0 - likeness);
                let says_else = ours.symmetric_difference(&theirs).count() > 1 && changed > 1.5;
                let is_spread = repos > 1 && words >= WORDS_OF_A_SENTENCE && !is_command;
                is_near && says_else && (is_copy || is_spread)
            }
            // A short command in a bad example may be only a step on the way to the fault.
            Difference::Ban if is_command => ours == theirs && (is_copy || is_near || repos > 1),
            Difference::Ban => ours == theirs || is_near && is_copy,
            // Each project has its own commands, so theirs are only meant to agree in copies.
            _ => (ours == theirs || is_near) && (is_copy || !is_command && (is_order || repos > 1)),
        };
        (has_drifted && origins.is_beyond(self.copies, usual.copies)).then_some(difference)
    }

    /// A bare limit, such as "Line length: 100 at most", is an order too.
    fn is_order(&self) -> bool {
        let claims = &self.statement.claims;
        self.statement.is_order || claims.iter().any(|claim| claim.0 == ClaimKind::Ceiling)
    }

    /// What it is about, whichever tool and number it picks.
    fn subject(&self) -> FxHashSet<&str> {
        let named = self.named.iter().filter(|it| it.has_meaning);
        named.map(|it| it.family.unwrap_or(&it.term)).collect()
    }
}

/// A stored instruction, and whether its surroundings make a ban of it.
pub fn read(database: &Database, (text, ordinal): (i64, u32)) -> Result<Option<(Statement, bool)>> {
    let mut statements = database.statements(text, ordinal..=ordinal)?;
    if statements.last().is_some_and(|own| own.kind == Kind::Code) {
        let first = ordinal.saturating_sub(kinds::MOST_LINES_UNDER_A_COMMENT as u32);
        statements = database.statements(text, first..=ordinal)?;
    }
    let is_turned = !statements.is_empty() && kinds::is_turned(&statements, statements.len() - 1);
    Ok(statements.pop().map(|own| (own, is_turned)))
}

/// Tells which texts were copied from one source.
struct Origins<'a> {
    texts: FxHashMap<i64, &'a (ComparedText, Vec<Sketch>)>,
    /// The wordings of each text that was asked about.
    wordings: FxHashMap<i64, FxHashSet<i64>>,
    known: FxHashMap<(i64, i64), bool>,
}

impl<'a> Origins<'a> {
    fn of(texts: &'a [(ComparedText, Vec<Sketch>)]) -> Self {
        let texts = texts.iter().map(|text| (text.0.id, text)).collect();
        Self { texts, wordings: FxHashMap::default(), known: FxHashMap::default() }
    }

    /// Whether a repository has one of `these` and none of `those`. Two wordings in one repository
    /// are two instructions, however alike.
    fn is_beyond(&self, these: &[Variant], those: &[Variant]) -> bool {
        let repos = |copy: &Variant| &self.texts[&copy.at.0].0.repos;
        let has_those = |repo| those.iter().any(|copy| repos(copy).binary_search(repo).is_ok());
        !these.iter().flat_map(repos).all(has_those)
    }

    fn is_common(&mut self, these: &[Variant], those: &[Variant]) -> bool {
        let texts =
            |all: &[Variant]| Vec::from_iter(all.iter().take(MOST_COPIES_READ).map(|it| it.at.0));
        let (these, those) = (texts(these), texts(those));
        these
            .iter()
            .any(|&one| those.iter().any(|&other| one != other && self.share_rules(one, other)))
    }

    fn share_rules(&mut self, one: i64, other: i64) -> bool {
        let (fewest, words) = SHARED_RULES;
        for text in [one, other] {
            let long = self.texts[&text].1.iter().filter(|it| it.words.len() >= words);
            self.wordings.entry(text).or_insert_with(|| long.map(|it| it.wording).collect());
        }
        let mut shared = self.wordings[&one].intersection(&self.wordings[&other]);
        *self.known.entry((one, other)).or_insert_with(|| shared.nth(fewest - 1).is_some())
    }
}
