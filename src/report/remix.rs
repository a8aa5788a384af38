//! `remix`: what was picked, dropped, flagged and written.

use std::path::Path;

use super::profile::peers;
use super::{ERROR, GOOD, Screen, WARNING, paint};
use crate::fleet::{Layout, Remix, RemixedRule, Starter};
use crate::text::{counted, shorten};

/// All that there is to say besides the Markdown.
pub fn summary(remix: &Remix, layout: &Layout, screen: &Screen) -> String {
    let quoted = |rule: &RemixedRule| {
        screen
            .wrapped(&format!("{}  {}", screen.spot(&rule.source), shorten(&rule.text, 140)), "  ")
    };
    let warning = |title: &str| paint(WARNING, title) + "\n";
    let mut text = String::new();
    for contradiction in &remix.contradictions {
        text += &warning("These contradict each other:");
        text.extend(contradiction.between.map(|at| quoted(&remix.rules[at])));
    }
    for rule in remix.rules.iter().filter(|rule| !rule.flags.is_empty()) {
        text += &(warning(&format!("Safety flag {}:", rule.flags.join(", "))) + &quoted(rule));
    }
    for file in &layout.written {
        text += &format!("Wrote {}\n", screen.path(Path::new(file)));
    }
    for check in &layout.agents {
        let agent = check.agent.title();
        text += &match &check.reason {
            None => format!("  {agent} {}\n", paint(GOOD, "loads it")),
            Some(reason) => format!("  {agent} {}: {reason}\n", paint(ERROR, "does not")),
        };
    }
    if let Some(starter) = &remix.starter {
        return text + &fitted(starter, remix.rules.len(), screen);
    }
    let duplicates =
        counted(remix.rules.iter().map(|rule| rule.duplicates.len()).sum(), "duplicate");
    let (rules, flagged) = (counted(remix.rules.len(), "rule"), remix.contradictions.len());
    let flagged = counted(flagged, "contradiction");
    text + &format!("{rules}, with {duplicates} dropped and {flagged} flagged.\n")
}

fn fitted(starter: &Starter, rules: usize, screen: &Screen) -> String {
    let left_out = starter.left_out.iter().map(|left| {
        let cause = match &left.rule {
            Some(rule) => format!("`check` would report it here as {rule}"),
            None => "no project's wording of it holds here".into(),
        };
        screen.note(&format!("Left out, since {cause}: {}", left.text), "")
    });
    let (commands, others) = (starter.commands, rules - starter.commands);
    let counts = [
        (commands > 0).then(|| format!("{} from this project", counted(commands, "command"))),
        (others > 0).then(|| {
            format!("{} after comparing with {}", counted(others, "rule"), peers(&starter.peers))
        }),
    ];
    let counts = counts.into_iter().flatten().collect::<Vec<_>>().join(", and ");
    left_out.collect::<String>()
        + &screen.wrapped(&format!("Took {counts}. --json names each source."), "")
}
