//! Finds the instructions that tool calls can break. What is not understood stays unchecked.

mod bans;
mod code;
mod conventions;
mod due;
mod git;
mod paths;
mod sentence;
mod steps;
#[cfg(test)]
mod tests;
mod tools;

use std::ops::Range;

use due::{Due, due};
use rustc_hash::FxHashSet;
use sentence::{CONDITIONS, Word, has, sentences, words};

use super::requirement::{Check, Requirement};
use crate::model::{CueKind, Document, Instruction, Kind, OrderCue};
use crate::text::is_among;

/// A check, with the ordinals of the items that state it.
#[derive(Debug, Clone)]
pub struct Stated {
    pub items: Range<usize>,
    pub check: Check,
}

/// What stands above an item.
struct Frame {
    heading: Vec<Word>,
    lead_in: Vec<Word>,
    /// Whether the item is in the first list or fence of its section.
    is_first_block: bool,
}

pub fn checks(document: &Document) -> Vec<Stated> {
    in_sections(document, |_| true)
}

/// The check that is stated on `line`.
pub fn check_at(document: &Document, line: u32) -> Option<Stated> {
    let has_line =
        |items: &[Instruction]| items.iter().any(|it| (it.line..=it.end_line).contains(&line));
    let mut near = in_sections(document, has_line).into_iter();
    near.find(|stated| has_line(&document.instructions[stated.items.clone()]))
}

/// The same, or else the check that opens the list whose heading or lead-in is on `line`.
pub fn check_named_by(document: &Document, line: u32) -> Option<Stated> {
    let opens = |item: &Instruction| item.kind == Kind::Heading || item.text.ends_with([':', '*']);
    check_at(document, line).or_else(|| {
        let mut pairs = document.instructions.array_windows();
        let [_, next] = pairs.find(|[item, _]| item.line == line && opens(item))?;
        check_at(document, next.line)
    })
}

fn in_sections(document: &Document, is_wanted: impl Fn(&[Instruction]) -> bool) -> Vec<Stated> {
    let (items, mut found) = (&document.instructions, Vec::<Stated>::new());
    let sections = items.chunk_by(|_, next| next.kind != Kind::Heading);
    for section in sections.filter(|section| is_wanted(section)) {
        let start = items.element_offset(&section[0]).unwrap_or_default();
        let title = section.first().filter(|first| first.kind == Kind::Heading);
        let first_block = section.iter().map(|item| item.block).find(|&block| block != 0);
        let mut frame = Frame {
            heading: words(title.map_or("", |it| &it.text)),
            lead_in: Vec::new(),
            is_first_block: false,
        };
        let (mut said, mut lead_in) = (FxHashSet::default(), "");
        for (ordinal, item) in (start..)
            .zip(section)
            .filter(|(_, item)| !matches!(item.kind, Kind::Heading | Kind::Frontmatter))
        {
            if lead_in != item.lead_in {
                (lead_in, frame.lead_in) = (&item.lead_in, words(&item.lead_in));
            }
            frame.is_first_block = Some(item.block) == first_block;
            let from = document.cues.partition_point(|cue| (cue.ordinal as usize) < ordinal);
            let cues =
                document.cues[from..].iter().take_while(|cue| cue.ordinal as usize == ordinal);
            let introduces = items
                .get(ordinal + 1)
                .is_some_and(|next| next.block != item.block && next.block != 0)
                && item.text.trim_end_matches('*').ends_with(':');
            let mut check = check(item, &frame, cues, introduces);
            let first = check.requires.first().cloned();
            check.requires.retain(|requirement| said.insert(requirement.clone()));
            if !check.requires.is_empty() {
                add(&mut found, items, ordinal, check);
            } else if let (Some(last), Some(first)) = (found.last_mut(), first)
                && last.items.end == ordinal
                && last.check.requires.contains(&first)
            {
                // It says the same again, as a format does after the name of its convention.
                last.items.end += 1;
            }
        }
    }
    found
}

/// The lines of one fence make one checklist, and the names in one list one convention.
fn add(found: &mut Vec<Stated>, items: &[Instruction], ordinal: usize, check: Check) {
    let item = &items[ordinal];
    let last = found
        .last_mut()
        .filter(|last| item.block != 0 && items[last.items.end - 1].block == item.block);
    if let Some(last) = last {
        if let (
            [Requirement::BranchName { prefixes }],
            [Requirement::BranchName { prefixes: more }],
        ) = (&mut last.check.requires[..], &check.requires[..])
        {
            *prefixes = if prefixes.is_empty() || more.is_empty() {
                Vec::new()
            } else {
                [&prefixes[..], more].concat()
            };
            return last.items.end = ordinal + 1;
        } else if item.kind == Kind::Code && last.check.requires[0].is_like(&check.requires[0]) {
            last.check.requires.extend(check.requires);
            return last.items.end = ordinal + 1;
        }
    }
    let opens_fence =
        item.kind == Kind::Code && ordinal > 0 && items[ordinal - 1].block != item.block;
    let is_introduced = opens_fence && found.last().is_none_or(|last| last.items.end < ordinal);
    found.push(Stated { items: ordinal - usize::from(is_introduced)..ordinal + 1, check });
}

impl Frame {
    fn lead_in(&self) -> &[Word] {
        sentences(&self.lead_in).last().unwrap_or_default()
    }

    /// When `item` is due, if it stands in a checklist.
    fn listed(&self, item: &Instruction) -> Option<Due> {
        let lead_in = self.lead_in();
        let by_heading = || {
            due(&self.heading).filter(|_| {
                self.is_first_block && (!has(lead_in, CONDITIONS) || has(lead_in, "skip forget"))
                    || item.block == 0 && item.text.starts_with(['R', 'A', '*'])
            })
        };
        let by_lead_in = due(lead_in).filter(|_| {
            !has(lead_in, "not can may") && !lead_in.iter().any(|word| word.command().is_some())
        });
        // "Lint errors → run `make fix`" is a remedy.
        let is_remedy =
            item.text.split_once('→').is_some_and(|(case, _)| !case.trim_end().ends_with('`'));
        by_lead_in.or_else(by_heading).filter(|_| !is_remedy)
    }

    /// `own` with the "Never edit:" or the like that goes on in each item of its list.
    fn continued(&self, item: &Instruction, own: &[Word]) -> Vec<Word> {
        let opener = if self.lead_in.is_empty() { &self.heading[..] } else { self.lead_in() };
        let opener =
            opener.iter().skip_while(|word| !word.is("not")).filter(|word| !word.is(": do )"));
        let opener: Vec<_> = opener.cloned().collect();
        let goes_on = (item.kind == Kind::Bullet
            || opener.len() > 1 && own.first().is_some_and(|it| it.is_code))
            && opener.len() <= 4
            && !own.iter().take(2).any(|word| word.is("not no"));
        [if goes_on { &opener[..] } else { &[] }, own].concat()
    }
}

fn check<'a>(
    item: &Instruction,
    frame: &Frame,
    cues: impl Iterator<Item = &'a OrderCue> + Clone,
    introduces: bool,
) -> Check {
    let (mut check, listed) = (Check::default(), frame.listed(item));
    let context = [&frame.heading[..], frame.lead_in()].concat();
    let is_conditional = has(&context, CONDITIONS) && !has(&context, "committing commit commits");
    if item.kind == Kind::Code {
        check.requires.extend(steps::of_code(&item.text, listed.as_ref()));
        check.requires.extend(conventions::of_code(&item.text, &context));
        let is_shell = is_among(&item.language, "bash sh shell zsh console ");
        let comments = item.text.split("# ").skip(1).filter(|_| is_shell);
        comments.for_each(|comment| bans::find(&words(comment), false, &mut check));
        check.requires.retain(|it| !matches!(it, Requirement::NoEdit { .. }));
        check.instead.clear();
        return check;
    }
    let own = words(&item.text);
    for cue in cues.clone().filter(|cue| matches!(cue.kind, CueKind::Ban | CueKind::Gate)) {
        bans::of_cue(cue, &own, &mut check);
    }
    if !is_conditional {
        let is_general =
            !has(&context, "in for test tests testing") && !context.iter().any(|word| word.is_code);
        bans::find(&frame.continued(item, &own), is_general, &mut check);
        for sentence in sentences(&own) {
            git::demanded(sentence, &mut check);
            check.requires.extend(tools::wrapper(sentence));
            check.requires.extend(tools::flags(sentence));
            check.requires.extend(paths::demanded(sentence, &context));
        }
        check.requires.extend(conventions::find(&own, &context));
        let is_named = sentences(&own).next().is_some_and(conventions::is_about_branch_names)
            || [&frame.heading[..], frame.lead_in()]
                .into_iter()
                .any(conventions::is_about_branch_names);
        let prefixes = is_named
            .then(|| conventions::branch_prefixes(&[&own[..], frame.lead_in()].concat()))
            .flatten();
        check.requires.extend(prefixes.map(|prefixes| Requirement::BranchName { prefixes }));
    }
    // A skill that stands in for a command still runs it.
    let is_replaced = |command: &str| {
        has(&own, "skill") && ["git commit", "git push", "gh pr create"].contains(&command)
    };
    check
        .requires
        .retain(|it| !matches!(it, Requirement::NoCommand { command } if is_replaced(command)));
    let mut found = steps::of_prose(&own, listed.as_ref());
    if introduces && sentences(&own).last().and_then(due).is_some() {
        found.retain(
            |step| !matches!(step, Requirement::Step { any_of, .. } if any_of[0].starts_with('<')),
        );
    } else if found.is_empty() && !has(&own, "before after") {
        found.extend(
            cues.filter(|cue| cue.kind == CueKind::Promise)
                .flat_map(|cue| steps::of_cue(cue, &own)),
        );
    }
    check.requires.extend(found);
    if !check
        .requires
        .iter()
        .any(|it| matches!(it, Requirement::NoCommand { .. } | Requirement::NoText { .. }))
    {
        check.instead.clear();
    }
    check
}
