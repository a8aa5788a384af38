//! `profile`: what a file lacks that projects like it have, its safety flags, and its rules by class.

use std::path::Path;

use super::findings::finding;
use super::{BOLD, Screen, only_if, paint};
use crate::fleet::{FEWEST_REPOS_TO_COMPARE, Lack, Peers, Profile, ProfiledRule};
use crate::model::RuleClass;
use crate::text::{counted, shorten};

const LONGEST_TEXT: usize = 160;
const MOST_NAMES: usize = 3;

pub fn text(profile: &Profile, with_rules: bool, screen: &Screen) -> String {
    let mut parts = Vec::new();
    if profile.compared {
        let peers = peers(&profile.peers);
        let lacks = profile.lacks.iter().map(|one| lack(one, &profile.peers, screen));
        let none =
            || screen.wrapped(&format!("It lacks nothing that is common among {peers}."), "");
        parts.push(
            section(&format!("Missing here, and common among {peers}"), lacks).unwrap_or_else(none),
        );
    }
    let flags = profile.flags.iter().map(|flag| finding(flag, screen, false));
    parts.extend(section("Safety flags", flags));
    let classes = [
        (Some(RuleClass::Common), "Common: at least one repository in five has a rule of its kind"),
        (Some(RuleClass::Distinctive), "Distinctive: fewer have a rule of its kind"),
        (
            Some(RuleClass::VerySpecific),
            "Very specific: it names this project's files, commands or settings",
        ),
        (None, "Not compared"),
    ];
    for (class, title) in classes.into_iter().filter(|_| with_rules) {
        let rules = profile.rules.iter().filter(|rule| rule.class == class);
        parts.extend(section(title, rules.map(|one| rule(one, profile, screen))));
    }
    let next = [
        only_if(
            !profile.lacks.is_empty(),
            "`whyrule remix --class common` drafts what is missing. ",
        ),
        only_if(!with_rules && !profile.rules.is_empty(), "--rules lists each rule with its id."),
    ];
    let next = next.concat();
    let next = only_if(!next.is_empty(), screen.note(next.trim_end(), ""));
    parts.push(screen.wrapped(&summary(profile, screen), "") + &next);
    parts.join("\n")
}

/// As in "12 other Go projects".
pub(super) fn peers(Peers { repos, languages }: &Peers) -> String {
    let languages = only_if(!languages.is_empty(), languages.join(" or ") + " ");
    counted(*repos, &format!("other {languages}project"))
}

fn section(title: &str, entries: impl Iterator<Item = String>) -> Option<String> {
    let entries: Vec<_> = entries.collect();
    let title = paint(BOLD, format!("{title} ({})", entries.len()));
    (!entries.is_empty()).then(|| format!("{title}\n{}", entries.concat()))
}

fn lack(lack: &Lack, peers: &Peers, screen: &Screen) -> String {
    let example = lack.example.as_deref().unwrap_or_default();
    let quoted = format!("\"{example}\"");
    let detail = match (&lack.about, &lack.source) {
        _ if lack.is_command => format!("here: {}", example.split_once(": ").unwrap_or_default().1),
        (_, None) => String::new(),
        (Some(_), _) => format!("as in {quoted}"),
        (None, Some(source)) => format!("as at {}", screen.spot(source)),
    };
    let width = peers.repos.to_string().len();
    let about = lack.about.as_ref().unwrap_or(&quoted);
    screen.wrapped(&format!("{:width$} of {}: {about}", lack.peers, peers.repos), "  ")
        + &only_if(!detail.is_empty(), screen.note(&detail, "      "))
}

fn rule(rule: &ProfiledRule, profile: &Profile, screen: &Screen) -> String {
    let mut facts = vec![screen.place(&rule.path, rule.line), rule.id.clone()];
    let shared = rule.repos.filter(|&repos| repos > 1);
    facts.extend(shared.map(|repos| format!("in {repos} of {}", profile.repos)));
    facts.extend(rule.about.clone());
    let names: Vec<_> = rule.names.iter().take(MOST_NAMES).map(|name| shorten(name, 40)).collect();
    facts.extend((!names.is_empty()).then(|| format!("names {}", names.join(", "))));
    facts.extend(rule.flags.iter().cloned());
    screen.wrapped(&shorten(&rule.text, LONGEST_TEXT), "  ")
        + &screen.note(&facts.join(" · "), "      ")
}

fn summary(profile: &Profile, screen: &Screen) -> String {
    let files = match &profile.files[..] {
        [only] => screen.path(Path::new(only)),
        files => counted(files.len(), "file"),
    };
    let counts = &profile.summary;
    let (rules, repos) = (counted(counts.rules, "rule"), counted(profile.repos, "repository"));
    let flags = counted(profile.flags.len(), "safety flag");
    if !profile.compared {
        return format!(
            "{rules} in {files}: {} very specific; {flags}. Too few repositories are indexed to tell \
             common from distinctive: the store has {repos}, and it takes {FEWEST_REPOS_TO_COMPARE}. \
             `whyrule index FOLDER` adds more.",
            counts.very_specific
        );
    }
    format!(
        "{rules} in {files}, compared with {repos}: {} common, {} distinctive, {} very specific; {flags}.",
        counts.common, counts.distinctive, counts.very_specific
    )
}
