//! The starter file: the project's own commands, and what projects like it say and it does not.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::draft::{self, Entry};
use crate::check::analysis;
use crate::check::report::{CheckOptions, check_project};
use crate::fleet::gaps::{self, Fill, Gap, Gaps, Peers, Said, Wording};
use crate::fleet::profiled;
use crate::job::{Job, Site, View};
use crate::model::{Finding, Result, RuleClass};
use crate::parse::kinds::Sentence;
use crate::project::Change;
use crate::store::Patience;

/// Besides the commands. A longer file is followed less well, and nobody reviews it.
const MOST_RULES_OF_A_CLASS: usize = 15;

/// How a remix was fitted to its project.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Starter {
    /// The projects whose rules count.
    pub peers: Peers,
    /// How many of the rules are the project's own commands.
    pub commands: usize,
    /// The rules that were wanted, and are not in the file.
    pub left_out: Vec<LeftOut>,
}

/// A rule that could not be put in a starter file.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// The name or id of its kind.
    pub kind: String,
    /// Its best wording, or else what rules of its kind say.
    pub text: String,
    /// The check that reports it here; `None` if no project words it in a way that holds here.
    pub rule: Option<String>,
}

/// A gap, and the wordings that are still to be tried.
struct Slot {
    gap: Gap,
    wordings: Vec<Wording>,
    /// The first wording that a check reported, and that check.
    refused: Option<(String, String)>,
}

/// Adds the rules of `classes` to the `entries`, which say `said`. The text of `replaced` does not count.
pub fn add(
    job: &Job,
    site: &Site,
    classes: &[RuleClass],
    replaced: Option<&Path>,
    mut said: Said,
    entries: &mut Vec<Entry>,
) -> Result<Starter> {
    let database = job.location()?.open(Patience::Wait)?;
    let emptied = replaced.filter(|file| file.is_file()).map(|file| (file.into(), String::new()));
    let job = &mut job.clone();
    job.environment = job.environment.with_unsaved(emptied);
    let own = profiled::own_files(job, &site.root);
    profiled::read(job, &site.root, &own.general)?.iter().for_each(|it| said.add(&it.statements));
    let Gaps { peers, all } = gaps::find(job, &database, &site.root, &said)?;
    let slot = |gap: Gap| Slot { wordings: gap.wordings(&site.root), gap, refused: None };
    let mut slots: Vec<_> = wanted(all, classes).into_iter().map(slot).collect();
    let is_english = keep_one_language(&mut slots);
    let host = own.host.unwrap_or_else(|| site.root.join("CLAUDE.md"));
    drop_reported(job, site, host, entries, &mut slots, is_english)?;

    entries.splice(..0, slots.iter().filter_map(|slot| slot.entry(is_english)));
    let (taken, empty): (Vec<_>, _) = slots.into_iter().partition(|it| !it.wordings.is_empty());
    let left_out = empty.into_iter().filter_map(|Slot { gap, refused, .. }| {
        let (text, rule) = refused.unzip();
        Some(LeftOut { kind: gap.kind, text: text.or(gap.about)?, rule })
    });
    let commands = taken.iter().filter(|slot| slot.gap.is_command()).count();
    Ok(Starter { peers, commands, left_out: left_out.collect() })
}

/// The gaps of these classes, in their order, and of each class those that most peers have filled.
fn wanted(gaps: Vec<Gap>, classes: &[RuleClass]) -> Vec<Gap> {
    let mut gaps: Vec<_> = gaps.into_iter().enumerate().collect();
    gaps.sort_by_key(|(_, gap)| Reverse(gap.peers));
    let mut counts = [0; 2];
    gaps.retain(|(_, gap)| match gap.fill {
        Fill::Commands(task, _) => {
            classes.contains(&RuleClass::VerySpecific)
                || classes.contains(&RuleClass::Common) && task.is_everyday
        }
        Fill::Wordings(_) => {
            let class = if gap.is_common { RuleClass::Common } else { RuleClass::Distinctive };
            let count = &mut counts[usize::from(gap.is_common)];
            *count += 1;
            classes.contains(&class) && *count <= MOST_RULES_OF_A_CLASS
        }
    });
    gaps.sort_by_key(|&(place, _)| place);
    gaps.into_iter().map(|(_, gap)| gap).collect()
}

/// Keeps to the language that most rules are in, and says whether that is English.
fn keep_one_language(slots: &mut [Slot]) -> bool {
    let mut borrowed: Vec<_> = slots.iter_mut().filter(|slot| !slot.gap.is_command()).collect();
    let firsts = borrowed.iter().filter_map(|slot| slot.wordings.first());
    let firsts: Vec<_> = firsts.map(|wording| Sentence::of(&wording.text)).collect();
    let count = |one: &Sentence| firsts.iter().filter(|it| it.language == one.language).count();
    let Some(main) = firsts.iter().max_by_key(|one| (count(one), one.is_english())) else {
        return true;
    };
    for slot in &mut borrowed {
        slot.wordings.retain(|wording| Sentence::of(&wording.text).language == main.language);
    }
    main.is_english()
}

/// Checks the project as if the draft stood at the end of `host`, and moves on from each wording that
/// is reported, until none is.
fn drop_reported(
    job: &Job,
    site: &Site,
    host: PathBuf,
    picked: &[Entry],
    slots: &mut [Slot],
    is_english: bool,
) -> Result<()> {
    let mut project = analysis::project(job, site, false);
    let former = project.workspace.source(&host).map(|it| format!("{}\n\n", it.text));
    let former = former.unwrap_or_default();
    let lines_before = former.lines().count() as u32;
    loop {
        let mut open: Vec<_> = slots.iter_mut().filter(|slot| !slot.wordings.is_empty()).collect();
        let added = open.iter().filter_map(|slot| slot.entry(is_english));
        let entries: Vec<_> = added.chain(picked.iter().cloned()).collect();
        let (markdown, owners) = draft::markdown(&entries, &[], &FxHashSet::default());
        project.apply(Change::Edited(vec![(host.clone(), format!("{former}{markdown}"))]));
        let owner = |path: &Path, line: u32| {
            let at = line.checked_sub(lines_before + 1).filter(|_| path == host)?;
            owners.get(at as usize).copied()?.filter(|&owner| owner < open.len())
        };
        // Of two rules that clash, one has to go.
        let blamed = |finding: Finding| {
            let related = || finding.related.iter().find_map(|it| owner(&it.path, it.line));
            Some((owner(&finding.path, finding.line).or_else(related)?, finding.rule))
        };
        let report =
            check_project(job, &mut project, &View::of(&site.root), &CheckOptions::default())?;
        let mut reported: Vec<_> = report.findings.into_iter().filter_map(blamed).collect();
        if reported.is_empty() {
            return Ok(());
        }
        reported.sort_by_key(|&(owner, _)| owner);
        reported.dedup_by_key(|&mut (owner, _)| owner);
        for (owner, rule) in reported {
            let text = open[owner].wordings.remove(0).text;
            open[owner].refused.get_or_insert((text, rule));
        }
    }
}

impl Slot {
    /// The headings and the commands' labels are English, so a file in another language has none.
    fn entry(&self, is_english: bool) -> Option<Entry> {
        let mut wording = self.wordings.first()?.clone();
        if !is_english && self.gap.is_command() {
            wording.text.drain(..wording.text.find('`')?);
        }
        Some(Entry::fitted(if is_english { self.gap.heading } else { "" }, wording))
    }
}
