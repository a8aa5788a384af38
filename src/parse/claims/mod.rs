//! Reads what each instruction orders.
//!
//! Text becomes [`tokens`] by the vocabularies in `data/`, tokens become [`clauses`] within the
//! [`frame`] of their heading and lead-in, and clauses become claims ([`actions`], [`consent`],
//! [`values`]) and [`cues`]. Whatever is not understood gives no claim, so that it can raise no alarm.

mod actions;
mod bans;
mod clauses;
mod consent;
mod cues;
mod english;
pub(super) mod families;
pub(super) mod forms;
mod frame;
mod guards;
pub(super) mod lexicon;
mod loose;
mod names;
mod orders;
mod pieces;
mod reading;
mod roles;
pub(super) mod tokens;
mod values;
mod verbs;

use self::clauses::{Clause, Given, Mood};
pub use self::cues::may_be_risk;
use self::frame::Frame;
use self::lexicon::Class;
use self::reading::Reading;
use self::tokens::has_term;
use crate::model::{Claim, ClaimKind, Instruction, Kind, OrderCue, Polarity, Source};

const SHORT_TEXT: usize = 200;

/// The claims and cues of a text's instructions, by ordinal.
pub fn read(source: &Source, instructions: &[Instruction]) -> (Vec<Claim>, Vec<OrderCue>) {
    let (mut claims, mut cues) = (Vec::new(), cues::remarks(source, instructions));
    let title = instructions.iter().find(|item| item.kind == Kind::Heading);
    let title = title.filter(|title| !source.text[..title.span.start].trim_end().ends_with("##"));
    let title = title.map_or("", |title| &title.text);
    let (mut section, mut list) = (("", Frame::default()), ("", Frame::default()));
    for (ordinal, item) in (0..).zip(instructions) {
        let is_prose = matches!(item.kind, Kind::Bullet | Kind::Paragraph)
            || (item.kind == Kind::Row && item.text.matches('|').count() == 3);
        let cell =
            (item.kind == Kind::Row && !is_prose).then(|| ordering_cell(&item.text)).flatten();
        let installs =
            item.kind == Kind::Code && values::is_sole_install(instructions, ordinal as usize);
        let downloads = item.kind == Kind::Code && cues::runs_download(&item.text);
        let is_read = is_prose || cell.is_some() || installs || downloads;
        if !is_read || !downloads && follows_component(&source.text[..item.span.start]) {
            continue;
        }
        if section.0 != item.heading {
            section = (&item.heading, Frame::of_headings(&item.heading, title));
            list = ("", section.1.clone());
        }
        if list.0 != item.lead_in {
            list = (&item.lead_in, section.1.under(&item.lead_in));
        }
        let (tokens, language) =
            tokens::tokens(if is_prose { &item.text } else { cell.unwrap_or_default() });
        let reading = Reading::of(ordinal, item, &tokens, language, &list.1);
        let first = claims.len();
        // In a long text, later sentences lean on what the first one is about, unless they say enough.
        let leans = |clause: &Clause| clause.sentence > 0 && item.text.len() > SHORT_TEXT;
        let is_clear = |it: &&Clause| match it.mood {
            _ if item.text.len() <= SHORT_TEXT => true,
            // A guess at an order needs a short text.
            _ if it.is_practice || it.is_loose && it.mood < Mood::Plain => false,
            // Further on, "no X" describes the subject.
            _ if it.sentence > 0 && has_term(it.tokens, Class::Never, "no") => {
                reading.opens_with_ban()
            }
            mood => it.sentence == 0 || mood >= Mood::Plain && !it.is_loose,
        };
        for clause in reading.clauses.iter().filter(is_clear) {
            let before = claims.len();
            actions::find(&reading, clause, &mut claims);
            if !clause.is_hedged() {
                consent::unasked(&reading, clause, &mut claims);
                values::find(&reading, clause, &mut claims);
            }
            let is_unsure = |it: &mut Claim| {
                it.is_thin() || it.kind == ClaimKind::Consent && it.stance.is_against()
            };
            claims.extract_if(before.., |it| leans(clause) && is_unsure(it)).for_each(drop);
        }
        if installs {
            values::install(&reading, &mut claims);
        }
        values::drop_alternatives(&mut claims, first);
        if cell.is_none() {
            cues::find(&reading, &instructions[ordinal as usize + 1..], &mut cues);
            guards::find(&reading, &mut cues);
        }
    }
    claims.dedup();
    (claims, cues)
}

/// Whether the text `before` an item ends by opening a component, as in `<Step title="Install">`. What
/// that holds is a sample of a page.
fn follows_component(before: &str) -> bool {
    let tag = before.trim_end().strip_suffix("\">").and_then(|open| open.rsplit_once(['<', '\n']));
    tag.is_some_and(|(_, name)| {
        matches!(name.as_bytes(), [first, second, ..] if first.is_ascii_uppercase() && second.is_ascii_lowercase())
    })
}

/// Whether these headings and this lead-in make a ban of what stands under them.
pub fn is_under_ban(headings: &str, lead_in: &str) -> bool {
    Frame::of_headings(headings, "").under(lead_in).given == Given::Stance(Polarity::Forbid)
}

/// The job for which `term` is one of several tools or styles.
pub fn family_of(term: &str) -> Option<&'static str> {
    let mut members = families::memberships(term).iter();
    members.find(|member| member.needs != families::Needs::Topic).map(|member| member.family)
}

/// The first cell of a wide table's row, if it is an order in itself.
fn ordering_cell(row: &str) -> Option<&str> {
    let cell = row.split('|').nth(1)?.trim_start_matches([' ', '*']);
    ["Do not ", "Don't ", "Never ", "Always "]
        .iter()
        .any(|cue| cell.starts_with(cue))
        .then_some(cell)
}
