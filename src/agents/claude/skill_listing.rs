//! How Claude Code fits the descriptions of skills into its listing.

use std::cmp::Reverse;

use textwrap::core::display_width;

use super::session::Session;
use crate::agents::settings::strongest;
use crate::model::{Fate, Listing, ListingLimit, Load, Skill, SkillKind};
use crate::text::lines::utf16_prefix;

const LONGEST_DESCRIPTION: usize = 1_536;
const SHARE_OF_CONTEXT: f64 = 0.01;
/// Each built-in skill, with the characters of its line that never yield to other skills.
pub const BUILT_IN: [(&str, usize); 13] = [
    ("dataviz", 1447),
    ("update-config", 707),
    ("keybindings-help", 248),
    ("fewer-permission-prompts", 191),
    ("code-review", 1075),
    ("simplify", 188),
    ("loop", 344),
    ("claude-api", 1184),
    ("workflow-authoring", 252),
    ("run", 368),
    (NEVER_DISABLED, 275),
    ("init", 6),
    ("security-review", 17),
];
const NEVER_DISABLED: &str = "plugin-authoring";

impl Session<'_> {
    fn value(&self, key: &str) -> Option<serde_json::Value> {
        strongest(&self.settings.read_files(), key).map(|node| node.value.clone())
    }

    pub(super) fn longest_description(&self) -> usize {
        let set = self.value("skillListingMaxDescChars").and_then(|value| value.as_u64());
        set.filter(|&most| most > 0).map_or(LONGEST_DESCRIPTION, |most| most as usize)
    }

    /// Leaves only the name of each skill whose description the budget has no room for.
    pub(super) fn fit_skills(&self, loads: &mut [Load], model: Option<&str>) {
        let is_offered =
            |load: &&mut Load| matches!(&load.fate, Fate::OnDemand(reads) if reads.is_empty());
        let skills =
            loads.iter_mut().filter(is_offered).filter_map(|load| load.skill.as_deref_mut());
        let mut skills = Vec::from_iter(
            skills.filter(|it| it.kind != SkillKind::Subagent && it.listing != Listing::Unlisted),
        );
        if skills.is_empty() {
            return;
        }
        let is_bundled = self.value("disableBundledSkills").is_none_or(|value| value != true);
        let built_in = BUILT_IN.iter().filter(|(name, _)| {
            (is_bundled || *name == NEVER_DISABLED)
                && skills.iter().all(|skill| skill.name != *name)
        });
        let name_width = |skill: &Skill| display_width(&skill.label()) + "- ".len();
        let widths =
            built_in.map(|(_, width)| *width).chain(skills.iter().map(|it| name_width(it)));
        let names = widths.map(|width| width + 1).sum::<usize>() - 1;
        let cost = |skill: &Skill| display_width(&skill.entry).saturating_sub(name_width(skill));
        let (budget, wanted) =
            (self.budget(model), names + skills.iter().map(|it| cost(it)).sum::<usize>());
        if wanted <= budget {
            return;
        }

        let state = self.places.state();
        let mut roots = Vec::from_iter(skills.iter().map(|skill| skill.root.clone()));
        roots.dedup();
        skills.sort_by_cached_key(|skill| {
            let uses = state["skillUsage"][&skill.name]["usageCount"].as_u64().unwrap_or(0);
            let is_command = skill.kind == SkillKind::Command;
            let root = roots.iter().position(|root| *root == skill.root && !is_command);
            (Reverse(uses), skill.plugin.is_some(), is_command, root, skill.name.to_lowercase())
        });
        let mut room = budget.saturating_sub(names);
        let reason = format!(
            "the model sees only its name, because the listing needs {wanted} characters and gets {budget}"
        );
        for skill in skills {
            match room.checked_sub(cost(skill)) {
                Some(left) => room = left,
                None => {
                    skill.list("");
                    skill.limit_by(ListingLimit::Budget, &reason);
                }
            }
        }
    }

    /// How many characters the listing gets.
    fn budget(&self, model: Option<&str>) -> usize {
        let fixed =
            self.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET").and_then(|it| it.trim().parse().ok());
        let set = || {
            self.variable("ANTHROPIC_MODEL").or_else(|| Some(self.value("model")?.as_str()?.into()))
        };
        let model = model.map(Into::into).or_else(set).unwrap_or_default().to_lowercase();
        let is_older = version(&model).is_some_and(|version| version <= (4, 6));
        let is_large =
            (!is_older || model.ends_with("[1m]")) && !self.is_on("CLAUDE_CODE_DISABLE_1M_CONTEXT");
        let characters = if is_large { 1e6 } else { 2e5 } * if is_older { 4.0 } else { 3.0 };
        let share = self.value("skillListingBudgetFraction").and_then(|value| value.as_f64());
        let share = share.filter(|share| *share > 0.0).unwrap_or(SHARE_OF_CONTEXT);
        fixed.filter(|&fixed| fixed > 0).unwrap_or((characters * share) as usize)
    }
}

/// Lists `skill` with at most `longest` characters of its description.
pub fn cut(skill: &mut Skill, longest: usize) {
    let (whole, length) = (skill.description.clone(), skill.description.encode_utf16().count());
    if length <= longest {
        return skill.list(&whole);
    }
    skill.list(&format!("{}…", utf16_prefix(&whole, longest - 1)));
    let reason = format!("its description has {length} characters, and is cut at {longest}");
    skill.limit_by(ListingLimit::Length, reason);
}

/// The version in a name such as `claude-sonnet-4-5-20250929`.
fn version(model: &str) -> Option<(u8, u8)> {
    let name = model.split_once("claude-")?.1;
    let parts = name.split(|character: char| !character.is_ascii_alphanumeric());
    let mut numbers = parts.map(str::parse).skip_while(Result::is_err).map_while(Result::ok);
    Some((numbers.next()?, numbers.next().unwrap_or(0)))
}

#[test]
fn a_date_is_no_part_of_a_version() {
    let names = [
        "claude-sonnet-4-20250514",
        "us.anthropic.claude-opus-4-6-v1[1m]",
        "claude-3-5-haiku",
        "opus",
    ];
    assert_eq!(names.map(version), [Some((4, 0)), Some((4, 6)), Some((3, 5)), None]);
}
