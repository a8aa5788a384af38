//! `drift`: each instruction or file whose copies differ, with the majority version first.

use super::{BOLD, DIM, GOOD, Screen, WARNING, more, paint};
use crate::fleet::{Drift, DriftReport, DriftVersion};
use crate::model::{Difference, DriftUnit};
use crate::text::{counted, shorten};

const MOST_VARIANTS: usize = 6;
const MOST_PLACES: usize = 4;
const MOST_CHANGES: usize = 6;

/// The first `limit` files and the first `limit` instructions that have drifted.
pub fn text(report: &DriftReport, limit: usize, screen: &Screen) -> String {
    let of = |unit| report.drift.iter().filter(move |drift| drift.unit == unit);
    let (files, instructions) = (of(DriftUnit::File), of(DriftUnit::Instruction));
    let mut counts = [0; 2];
    let shown = report.drift.iter().filter(|drift| {
        counts[drift.unit as usize] += 1;
        counts[drift.unit as usize] <= limit
    });
    let mut parts: Vec<_> = shown.map(|drift| family(drift, screen)).collect();
    let advice = match report.repos {
        0 | 1 => " It takes two to compare; `whyrule index FOLDER` adds more.",
        _ if parts.len() < report.drift.len() => " --limit shows more, and --json all.",
        _ => "",
    };
    let files = counted(files.count(), "file");
    let instructions = counted(instructions.count(), "instruction");
    let repos = counted(report.repos, "repository");
    let summary = match report.drift[..] {
        [] => format!("Nothing has drifted across {repos}."),
        _ => format!("{files} and {instructions} have drifted across {repos}.{advice}"),
    };
    parts.push(screen.wrapped(&summary, ""));
    parts.join("\n")
}

fn family(drift: &Drift, screen: &Screen) -> String {
    let versions = counted(drift.variants.len() + 1, "version");
    let repos = counted(drift.repos, "repository");
    let what = match drift.difference {
        Difference::Ban => "A ban differs",
        Difference::Number => "A number differs",
        Difference::Tool => "A tool differs",
        Difference::Exception => "An exception differs",
        Difference::Rules => "The rules differ",
        Difference::Wording => "The wording differs",
    };
    let title = format!("{what}: one {} in {versions} across {repos}", drift.unit);
    let label = if drift.tied { "No majority; first" } else { "Majority" };
    let mut text = paint(BOLD, title) + "\n";
    text += &version(&paint(GOOD, label), &drift.majority, None, screen);
    for variant in drift.variants.iter().take(MOST_VARIANTS) {
        let label = paint(WARNING, "Differs");
        text += &version(&label, variant, drift.majority.text.as_deref(), screen);
    }
    text + &more(drift.variants.len(), MOST_VARIANTS, "  ", "")
}

fn version(label: &str, version: &DriftVersion, usual: Option<&str>, screen: &Screen) -> String {
    let repos = counted(version.repos as usize, "repository");
    let id = version.text.as_ref().map(|_| paint(DIM, format!("  {}", version.id)));
    let mut text = format!("  {label}, in {repos}{}\n", id.unwrap_or_default());
    if let Some(own) = &version.text {
        text += &screen.wrapped(own, "    | ");
        text.extend(usual.map(|usual| screen.wrapped(&changed_words(usual, own), "    ")));
    }
    for (sign, changes) in [("    - ", &version.removed), ("    + ", &version.added)] {
        let shown = changes.iter().take(MOST_CHANGES);
        text.extend(shown.map(|change| screen.wrapped(&shorten(change, 140), sign)));
        text += &more(changes.len(), MOST_CHANGES, sign, "");
    }
    let places = version.places.iter().take(MOST_PLACES);
    text.extend(places.map(|spot| paint(DIM, format!("    {}", screen.spot(spot))) + "\n"));
    text + &more(version.places.len(), MOST_PLACES, "    ", "")
}

/// What turns `usual` into `own`, as in `"npm" for "pnpm"`.
fn changed_words(usual: &str, own: &str) -> String {
    let [usual, own]: [Vec<&str>; 2] = [usual, own].map(|text| text.split(' ').collect());
    let plain = |word: &&str| match word.trim_matches(['*', '_', '`', ':', ',', '.']) {
        flag if flag.starts_with('-') => flag.to_owned(),
        word => word.to_lowercase(),
    };
    let [old, new] = [&usual, &own].map(|words| Vec::from_iter(words.iter().map(plain)));
    let steps = similar::capture_diff_slices(similar::Algorithm::Myers, &old, &new);
    let changes = steps.iter().filter(|step| step.tag() != similar::DiffTag::Equal).map(|step| {
        match [&usual[step.old_range()], &own[step.new_range()]].map(|words| words.join(" ")) {
            [old, new] if old.is_empty() => format!("adds \"{new}\""),
            [old, new] if new.is_empty() => format!("drops \"{old}\""),
            [old, new] => format!("has \"{new}\" for \"{old}\""),
        }
    });
    match changes.collect::<Vec<_>>().join(", ") {
        same if same.is_empty() => "Its heading or lead-in turns it round.".into(),
        changes => format!("It {changes}."),
    }
}
