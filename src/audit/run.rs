//! `audit`: reads the transcripts that are new, and reports on all.

use std::cmp::Reverse;
use std::path::Path;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::causes::{Case, Causes};
use super::checks::Checks;
use super::instructions::{Checkable, Instructions};
use super::replay::{AT_ONCE, Replay, agent_of, replay};
use super::result::{
    Audit, AuditOptions, AuditedInstruction, UnusedSkill, describe, in_rfc_3339, presentable,
};
use super::stored::{Results, Stored, StoredBreak};
use super::texts::Texts;
use super::timeline::Timeline;
use crate::conversations::{self, Entry};
use crate::job::Job;
use crate::model::{Agent, BreakCause, Error, Level, Result, SkillKind};
use crate::store::{Patience, text_of};

const DAY: i64 = 24 * 60 * 60;

pub fn audit(job: &Job, start: &Path, options: &AuditOptions) -> Result<Audit> {
    let since = options.since.as_deref().map_or(Ok(i64::MIN), first_second)?;
    let root = job.site(start)?.root;
    let instructions = Instructions::of(job, &root)?;
    job.note(instructions.analysis.problems.iter().cloned());
    job.with_database(Patience::Wait, |database| {
        let stored = Stored::open(database, &root)?;
        let (read, dates) = catch_up(job, &root, &instructions, &stored)?;
        let (occasions, breaks, agents) =
            (stored.occasions(since)?, stored.breaks(since)?, stored.conversations(since)?);
        let audited = instructions.checkable.iter().zip(dates).map(|(one, since)| {
            let breaks = breaks.get(&one.key).cloned().unwrap_or_default();
            let occasions = occasions.get(&one.key).map_or(0, |&count| count as usize);
            AuditedInstruction {
                path: one.path.clone(),
                line: one.line,
                end_line: one.end_line,
                text: one.text.clone(),
                check: one.check.to_string(),
                since: in_rfc_3339(since)[..10].into(),
                occasions,
                kept: occasions.saturating_sub(breaks.len()),
                enforceable: !one.check.unless_asked && instructions.is_shared(one),
                breaks,
            }
        });
        let mut audited: Vec<_> = audited.collect();
        audited.sort_by_key(|one| Reverse((one.breaks.len(), one.occasions)));
        Ok(Audit {
            repo: root.clone(),
            conversations: agents.iter().map(|(_, count)| *count as usize).sum(),
            read,
            unchecked: instructions.unchecked,
            instructions: audited,
            unused_skills: unused_skills(&instructions, &agents, &stored.skills(since)?),
            problems: Vec::new(),
        })
    })
}

fn first_second(day: &str) -> Result<i64> {
    let start = format!("{day}T00:00:00Z").parse::<jiff::Timestamp>();
    start
        .map(jiff::Timestamp::as_second)
        .map_err(|_| Error::Usage(format!("`{day}` is no date; write it as YYYY-MM-DD")))
}

/// Brings the store up to date. Returns how many transcripts that took, and from when each instruction counts.
fn catch_up(
    job: &Job,
    root: &Path,
    instructions: &Instructions,
    stored: &Stored,
) -> Result<(usize, Vec<i64>)> {
    let all = &instructions.checkable;
    let digest = |text: String| {
        format!("{:016x}", xxh3_64((text + env!("WHYRULE_AUDIT_DIGEST")).as_bytes()))
    };
    // Results hold for as long as the checks do, wherever their lines go.
    let mut checked: Vec<_> =
        all.iter().map(|one| (&one.key, &one.agents, one.is_contradicted)).collect();
    checked.sort();
    let (checked, basis) = (digest(format!("{checked:?}")), digest(format!("{all:?}")));
    let (stamps, known) = (stored.stamps()?, stored.dates()?);
    let stamp = |transcript: &conversations::Transcript| format!("{} {checked}", transcript.stamp);
    let mut unread = conversations::find(&job.environment, root);
    unread.retain(|transcript| stamps.get(&*text_of(&transcript.path)) != Some(&stamp(transcript)));
    if unread.is_empty() && stored.basis == basis {
        return Ok((
            0,
            all.iter().map(|one| known.get(&one.key).copied().unwrap_or_default()).collect(),
        ));
    }

    let checks = Checks::new(root, &job.environment, instructions.checks());
    let mut batches = unread.chunks(AT_ONCE).map(|batch| replay(job, &checks, batch));
    let texts = Texts::default();
    let (timeline, first) = rayon::join(
        || Timeline::of(root, all.iter().map(|one| one.path.as_path()), &texts),
        || batches.next(),
    );
    // What is not committed counts from when its file was last written, or when it was first seen here.
    let written = |one: &Checkable| {
        let modified = one.path.metadata().and_then(|file| file.modified()).ok();
        let modified =
            modified.map_or(0, |time| (conversations::nanoseconds(time) / 1_000_000_000) as i64);
        known.get(&one.key).map_or(modified, |&since| since.min(modified))
    };
    let written: Vec<_> = all.iter().map(written).collect();
    let (mut causes, mut count) = (Causes::new(job, root, &timeline, &texts), 0);
    for batch in first.into_iter().chain(batches) {
        let mut read = Vec::new();
        for (transcript, replay) in batch {
            let agent = agent_of(transcript.source);
            count += usize::from(replay.is_some());
            let results =
                replay.map(|replay| results(&replay, agent, root, (all, &written), &mut causes));
            read.push((transcript, stamp(transcript), agent, results.unwrap_or_default()));
        }
        stored.add(&read)?;
    }
    let date = |(one, &written): (&Checkable, &i64)| {
        let committed = one.check.requires.iter().filter(|it| timeline.is_committed(it));
        committed.filter_map(|it| timeline.since(it)).min().unwrap_or(written)
    };
    let dates: Vec<_> = all.iter().zip(&written).map(date).collect();
    stored.set_instructions(&basis, all, &dates)?;
    Ok((count, dates))
}

fn results(
    replay: &Replay,
    agent: Agent,
    root: &Path,
    (all, written): (&[Checkable], &[i64]),
    causes: &mut Causes,
) -> Results {
    let (conversation, entries) = (&replay.conversation, &replay.conversation.entries[..]);
    let start = (conversation.folder.as_path(), replay.times().next().unwrap_or_default());
    let records: Vec<_> =
        (0..entries.len()).filter(|&place| matches!(entries[place], Entry::Loaded(_))).collect();
    let mut results = Results {
        conversation: Some(conversation.id.clone()),
        time: replay.times().max().unwrap_or_default(),
        skills: replay.skills(),
        ..Results::default()
    };
    for (place, call, occasions) in replay.judged() {
        // A call is one occasion for an instruction, however many of its requirements it concerns.
        let (mut counted, first_break) = (FxHashSet::default(), results.breaks.len());
        for occasion in occasions.filter(|it| all[it.check].agents.contains(&agent)) {
            let (instruction, requirement) = (&all[occasion.check], occasion.requirement);
            let case = Case {
                agent,
                start,
                entries,
                records: &records,
                place,
                call,
                instruction,
                requirement,
                written: written[occasion.check],
            };
            if !causes.holds(&case) {
                continue;
            }
            let key = &instruction.key;
            if counted.insert(key) {
                let day = results.days.entry((key.clone(), call.time.div_euclid(DAY)));
                day.or_insert_with(|| (call.id.clone(), call.time, 0)).2 += 1;
            }
            let Some(evidence) = occasion.evidence.as_deref().map(presentable) else { continue };
            if let Some(same) = results.breaks[first_break..].iter_mut().find(|it| it.key == *key) {
                if !same.evidence.contains(&evidence) {
                    same.evidence += &format!("; {evidence}");
                }
                continue;
            }
            let (cause, note) = causes.of(&case, &evidence);
            if cause != BreakCause::Asked || !instruction.check.unless_asked {
                let (key, call_id, time) = (key.clone(), call.id.clone(), call.time);
                results.breaks.push(StoredBreak {
                    key,
                    call_id,
                    time,
                    call: describe(call, root),
                    evidence,
                    cause,
                    note,
                });
            }
        }
    }
    results
}

/// The project's skills that an agent with conversations here was offered, and that none of those `used`.
fn unused_skills(
    instructions: &Instructions,
    agents: &[(Agent, u32)],
    used: &FxHashSet<String>,
) -> Vec<UnusedSkill> {
    let surveys = instructions
        .analysis
        .snapshot
        .surveys
        .iter()
        .filter(|it| agents.iter().any(|(agent, _)| *agent == it.agent));
    let loads = surveys
        .flat_map(|survey| &survey.loads)
        .filter(|load| load.can_arrive() && load.level >= Level::Project);
    let unused = loads.filter_map(|load| {
        let skill = load.skill.as_ref().filter(|skill| skill.kind != SkillKind::Subagent)?;
        let folder =
            load.path.parent()?.file_name()?.to_str().filter(|_| skill.kind == SkillKind::Skill);
        let is_used = [Some(skill.name.as_str()), skill.alias.as_deref(), folder]
            .into_iter()
            .flatten()
            .any(|name| used.contains(name));
        (!is_used).then(|| UnusedSkill { name: skill.name.clone(), path: load.path.clone() })
    });
    let mut unused: Vec<_> = unused.collect();
    unused.sort_by(|a, b| a.path.cmp(&b.path));
    unused.dedup_by(|a, b| a.path == b.path);
    unused
}
