//! Cursor, from its documentation. Where the sources disagree, a rule is taken to load.
//!
//! `.cursorrules`, the root's `AGENTS.md` and `CLAUDE.md` load always, and a nested `AGENTS.md` with its folder.
//! Rules are `.cursor/rules/**/*.mdc`; a plain `.md` there is ignored (LOAD018).
//!
//! - `alwaysApply: true`: the rule loads always.
//! - Else `globs`, with commas between them and no need for quotes: the rule loads with a matching file
//!   (SCOPE009).
//! - Else `description`: the rule loads if the model picks it.
//! - None of these: the rule loads when you name it (SCOPE014; SCOPE011 if another key was meant to scope it).
//!
//! Disputed, so taken to work: `globs` as a YAML list, unclosed frontmatter (SCOPE014 notes it), a folder with a
//! `RULE.md`, and a nested `.cursor/rules`.

use std::path::{Path, PathBuf};

use super::load_set::LoadSet;
use super::reader::{Reader, defer, refuse};
use super::rule_files::RuleFormat;
use crate::model::{Level, Load, Role, Survey};
use crate::text::file_names::is_document;

const RULES: RuleFormat = RuleFormat::CURSOR;
const SLIPS: &[(&str, &str)] = &[
    (".cursorrules.md", ".cursorrules"),
    (".cursorrules", ".cursorrules"),
    (".cursor/.cursorrules", ".cursorrules"),
    (".cursor/instructions.md", ".cursor/rules/instructions.mdc"),
    (".cursor/rules.md", ".cursor/rules/rules.mdc"),
    (".cursor/rules", ".cursor/rules/rules.mdc"),
];
const WRONG_FOLDERS: [&str; 6] = [
    ".cursor/rule",
    RULES.folder,
    ".cursor/.rules",
    ".cursorrules",
    ".cursor-rules",
    ".cursor_rules",
];

pub fn is_used(reader: Reader) -> bool {
    reader.has_own_files(&[], [RULES.folder, ".cursorrules"]) || !near_misses(reader).is_empty()
}

fn near_misses(reader: Reader) -> Vec<Load> {
    let right = |way: &Path| Path::new(RULES.folder).join(way).with_extension("mdc");
    let mut loads = reader.near_misses(SLIPS);
    loads.extend(reader.in_wrong_folders(&WRONG_FOLDERS, right));
    for (top, folder) in reader.tops_with(".cursor") {
        for name in
            folder.entries.iter().map(|entry| Path::new(&entry.name)).filter(|it| RULES.is_rule(it))
        {
            let level = Level::of(top, reader.start);
            loads.extend(reader.misnamed(folder.path.join(name), &top.join(right(name)), level));
        }
    }
    loads
}

pub fn survey(reader: Reader) -> Survey {
    let (start, mut found) = (reader.start, LoadSet::new(reader.workspace));
    found.extend(reader.all_of(start, &[".cursorrules", "AGENTS.md", "CLAUDE.md"], Level::Project));
    for mut rule in rules(reader, start) {
        reader.apply_frontmatter(&mut rule, RULES);
        found.add(rule);
    }
    for folder in reader.other_folders(&["AGENTS.md", RULES.folder]) {
        // What the patterns of a nested rules folder are relative to is not documented.
        let mut loads = reader.all_of(&folder.path, &["AGENTS.md"], Level::Nested);
        loads.extend(folder.entry(".cursor").map_or_default(|_| rules(reader, &folder.path)));
        if !folder.path.starts_with(start) {
            refuse(&mut loads, &reader.outside_start());
        }
        defer(&mut loads, &folder.path);
        found.extend(loads);
    }
    found.extend(near_misses(reader));
    reader.finish(found)
}

/// The rules in the rules folder of `folder`, and the documents there that have the wrong extension.
fn rules(reader: Reader, folder: &Path) -> Vec<Load> {
    let level = Level::of(folder, reader.start);
    let open = |path: PathBuf| match path.with_extension("mdc") {
        _ if RULES.is_rule(&path) => reader.open(path, Role::Rule, level),
        right if is_document(&path.to_string_lossy()) => reader.misnamed(path, &right, level),
        _ => None,
    };
    reader.rules_folder(folder, RULES).into_iter().filter_map(open).collect()
}
