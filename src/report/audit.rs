//! `audit` and `enforce` as text.

use std::collections::{BTreeMap, BTreeSet};

use super::{BOLD, DIM, ERROR, GOOD, Screen, WARNING, more, only_if, paint};
use crate::audit::{Audit, AuditedInstruction, Break, Standing, Tally};
use crate::enforce::{DryRun, Enforced, Guard};
use crate::model::{Agent, BreakCause, Enforcement};
use crate::text::terminal::escape;
use crate::text::{counted, shorten};

const BREAKS_SHOWN: usize = 3;
const KEPT_SHOWN: usize = 10;
const REFUSALS_SHOWN: usize = 10;
const LONGEST_CALL: usize = 100;
const WITH_ALL: &str = ", which --all shows";

fn cause(cause: BreakCause) -> &'static str {
    match cause {
        BreakCause::Asked => "you asked for it",
        BreakCause::Subagent => "a subagent did it",
        BreakCause::NeverLoaded => "the instruction never reached the model",
        BreakCause::ArrivedLate => "the instruction arrived too late",
        BreakCause::LostInCompaction => "a compaction had dropped the instruction",
        BreakCause::Contradicted => "another instruction says otherwise",
        BreakCause::Disobeyed => "the model had the instruction",
    }
}

pub fn audit(audit: &Audit, is_whole: bool, screen: &Screen) -> String {
    let (broken, kept): (Vec<_>, Vec<_>) =
        audit.instructions.iter().partition(|one| !one.breaks.is_empty());
    let mut text: String = broken.iter().map(|one| of_broken(one, is_whole, screen)).collect();
    let is_judged = audit.conversations > 0;
    if !is_judged {
        text += &screen.wrapped("Found no conversation of Claude Code, Codex or Gemini CLI about this project, so nothing was judged.", "");
        text += &only_if(!kept.is_empty(), "\n");
    }
    let title = if is_judged { "Not broken" } else { "Can be checked" };
    let shown = if is_whole { kept.len() } else { KEPT_SHOWN };
    text += &only_if(!kept.is_empty(), paint(BOLD, title) + "\n");
    for one in kept.iter().take(shown) {
        let count = match one.occasions {
            _ if !is_judged => String::new(),
            0 => paint(DIM, "  no occasion"),
            count => paint(GOOD, format!("  kept {}", counted(count, "time"))),
        };
        text += &format!(
            "  {}{count}\n{}",
            screen.place(&one.path, one.line),
            screen.note(&one.check, "    ")
        );
    }
    text += &(more(kept.len(), shown, "  ", WITH_ALL) + &only_if(!kept.is_empty(), "\n"));
    if !audit.unused_skills.is_empty() {
        // A skill may have a copy for each agent.
        let names: BTreeSet<_> =
            audit.unused_skills.iter().map(|skill| skill.name.as_str()).collect();
        let names = Vec::from_iter(names);
        text += &format!(
            "{}\n{}\n",
            paint(BOLD, "Skills and commands that were never used"),
            screen.wrapped(&names.join(", "), "  ")
        );
    }
    let summary = match audit.conversations {
        0 => format!("{} can be checked.", counted(kept.len(), "instruction")),
        count => format!(
            "Checked {} in {}: {} broken.",
            counted(audit.instructions.len(), "instruction"),
            counted(count, "conversation"),
            broken.len()
        ),
    };
    let rest = only_if(
        audit.unchecked > 0,
        format!(
            " {} could not be checked: tool calls do not plainly show whether they are kept.",
            counted(audit.unchecked, "other instruction")
        ),
    );
    text + &screen.wrapped(&(summary + &rest), "")
}

fn of_broken(one: &AuditedInstruction, is_whole: bool, screen: &Screen) -> String {
    let place = screen.place(&one.path, one.line);
    let count =
        paint(ERROR, format!("broken {} of {}", one.breaks.len(), counted(one.occasions, "time")));
    let mut text = format!(
        "{}  {count} since {}\n{}",
        paint(BOLD, &place),
        one.since,
        quoted(&one.text, &one.check, screen)
    );
    let mut causes = BTreeMap::<_, usize>::new();
    one.breaks.iter().for_each(|it| *causes.entry(it.cause).or_default() += 1);
    let tally: Vec<_> =
        causes.iter().rev().map(|(why, count)| format!("{} ({count})", cause(*why))).collect();
    text += &screen.wrapped(&format!("Why: {}.", tally.join(", ")), "  ");
    let shown = if is_whole { one.breaks.len() } else { BREAKS_SHOWN };
    for Break { conversation, agent, time, call, evidence, cause: why, note } in
        one.breaks.iter().take(shown)
    {
        text += &of_call((time, *agent, conversation), call, evidence, screen);
        let why = [(causes.len() > 1).then(|| format!("Why: {}.", cause(*why))), note.clone()];
        text.extend(why.iter().flatten().map(|line| screen.note(line, "      ")));
    }
    text += &more(one.breaks.len(), shown, "    ", WITH_ALL);
    let is_unseen = |why: &BreakCause| {
        matches!(
            why,
            BreakCause::NeverLoaded | BreakCause::ArrivedLate | BreakCause::LostInCompaction
        )
    };
    let next = match causes
        .iter()
        .filter(|(why, _)| **why != BreakCause::Asked)
        .max_by_key(|(_, count)| **count)
    {
        Some((why, _)) if is_unseen(why) || *why == BreakCause::Contradicted => {
            format!("  Next: whyrule why {place}\n")
        }
        Some(_) if one.enforceable => format!("  Next: whyrule enforce {place}\n"),
        _ => String::new(),
    };
    text + &next + "\n"
}

/// The lines in the answer of `why`.
pub fn standing(standing: &Standing, screen: &Screen) -> String {
    let count = standing.tally.iter().map(|Tally { since, occasions, kept, cause: why }| {
        let (all, broken) = (counted(*occasions as usize, "time"), occasions - kept);
        match why {
            _ if *occasions == 0 => {
                format!("The last audit found no call since {since} that it bore on.")
            }
            Some(why) => format!(
                "At the last audit it was broken {broken} of {all} since {since}; mostly, {}.",
                cause(*why)
            ),
            None => format!("At the last audit it was kept {all} since {since}, and never broken."),
        }
    });
    let guard =
        (standing.enforcement == Enforcement::Enforced).then(|| "A guard enforces it.".into());
    let text = count.chain(guard).collect::<Vec<_>>().join(" ");
    only_if(!text.is_empty(), format!("\n{}", screen.wrapped(&text, "  ")))
}

fn quoted(text: &str, check: &str, screen: &Screen) -> String {
    let lines: String =
        text.lines().map(|line| screen.wrapped(&shorten(line, 300), "  | ")).collect();
    lines + &screen.wrapped(&format!("Check: {check}."), "  ")
}

fn of_call(
    (time, agent, conversation): (&str, Agent, &str),
    call: &str,
    evidence: &str,
    screen: &Screen,
) -> String {
    let origin = paint(DIM, format!("{}, conversation {}", agent.title(), escape(conversation)));
    let lines = [shorten(call, LONGEST_CALL), format!("→ {evidence}")]
        .map(|line| screen.wrapped(&line, "      "));
    format!("    {}  {origin}\n{}", time.get(..10).unwrap_or(time), lines.concat())
}

fn of_guard(guard: &Guard, state: &str, screen: &Screen) -> String {
    let place =
        guard.line.map_or_else(|| screen.path(&guard.path), |line| screen.place(&guard.path, line));
    format!("{}  {state}\n{}", paint(BOLD, place), quoted(&guard.text, &guard.check, screen))
}

pub fn dry_run(run: &DryRun, screen: &Screen) -> String {
    let mut text = of_guard(&run.guard, "dry run: nothing was changed", screen);
    for one in run.refused.iter().take(REFUSALS_SHOWN) {
        text +=
            &of_call((&one.time, one.agent, &one.conversation), &one.call, &one.evidence, screen);
    }
    text += &more(run.refused.len(), REFUSALS_SHOWN, "    ", super::IN_JSON);
    let (refused, conversations) =
        (counted(run.refused.len(), "call"), counted(run.conversations, "conversation"));
    text + &screen.wrapped(
        &format!(
            "In {conversations} it would have refused {refused}, and let {} pass.",
            run.passed
        ),
        "",
    )
}

pub fn enforced(Enforced { guard, files, hooked }: &Enforced, screen: &Screen) -> String {
    let names: Vec<_> = files.iter().map(|file| screen.path(file)).collect();
    let mut text = of_guard(guard, &paint(GOOD, "enforced"), screen)
        + &screen.wrapped(&format!("Commit {}.", names.join(", ")), "");
    for agent in hooked {
        let step = match agent {
            Agent::Codex => {
                "Codex skips the new hook without a word until you trust it: start it and type /hooks."
            }
            Agent::Gemini => {
                "Gemini CLI runs the new hook from its next start, once you trust the project there."
            }
            _ => "Claude Code runs the new hook from its next start.",
        };
        text += &screen.wrapped(step, "");
    }
    text
}

/// `without` are the project's agents whose settings there lack the hook.
pub fn guards(all: &[Guard], without: &[Agent], screen: &Screen) -> String {
    if all.is_empty() {
        return "No instruction is enforced. `whyrule audit` lists those that can be.\n".into();
    }
    let lost = paint(WARNING, "not enforced: reworded or removed");
    let one = |guard: &Guard| {
        of_guard(guard, &guard.line.map_or(lost.clone(), |_| paint(GOOD, "enforced")), screen)
    };
    let mut text: String = all.iter().map(one).collect();
    if all.iter().any(|guard| guard.line.is_none()) {
        text += &screen.wrapped("Enforce the new wording with `whyrule enforce FILE:LINE`, or drop the guard with `whyrule enforce --remove`.", "");
    }
    for agent in without {
        text += &screen.wrapped(&format!("The project gives {} no hook for guards; run `whyrule install --enforce --agent {agent}`.", agent.title()), "");
    }
    text
}

pub fn removed(all: &[Guard], screen: &Screen) -> String {
    let text: String =
        all.iter().map(|guard| of_guard(guard, "no longer enforced", screen)).collect();
    text + &only_if(
        all.is_empty(),
        "No guard has lost its instruction. To remove another, name its FILE:LINE.\n",
    )
}
