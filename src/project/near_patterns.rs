//! For a pattern that matches nothing, the nearest one that does.

use std::path::Path;

use super::reach;
use crate::files::{Workspace, aside, with_slashes};
use crate::model::{Pattern, Scope};
use crate::parse::globs::{BRACE_BUDGET, expand_braces, gitignore_glob, groups_as_braces};
use crate::text::closest;

const LONGEST_PATTERN: usize = 200;
const MOST_TOPS: usize = 50;

/// The first rewriting of `pattern`, mildest first, that matches a file; or else its kind of
/// file under the top folder that has most of them.
pub fn suggest(workspace: &Workspace, base: &Path, pattern: &Pattern) -> Option<String> {
    if pattern.written.len() > LONGEST_PATTERN || pattern.written.starts_with('!') {
        return None;
    }
    let near = counted(workspace, base, rewritings(workspace, base, &pattern.written));
    let found = near.into_iter().next().or_else(|| {
        let elsewhere = counted(workspace, base, under_each_top(workspace, base, &pattern.written));
        elsewhere.into_iter().min_by_key(|(_, count)| std::cmp::Reverse(*count))
    });
    found.map(|(written, _)| written)
}

/// Those of `patterns` that match a file, each with how many it matches.
fn counted(workspace: &Workspace, base: &Path, patterns: Vec<String>) -> Vec<(String, usize)> {
    let patterns = patterns.into_iter().map(|written| {
        let choices = expand_braces(&written, &mut { BRACE_BUDGET / 10 }).unwrap_or_default();
        let globs =
            choices.iter().filter_map(|choice| gitignore_glob(choice.trim_suffix("/**")).ok()?);
        Pattern { globs: globs.collect(), written, line: 0, flaw: None }
    });
    let scope = Scope { base: base.to_owned(), patterns: patterns.collect() };
    let counts = reach::of(workspace, &[&scope]).counts.into_iter().flatten();
    let written = scope.patterns.into_iter().map(|pattern| pattern.written);
    written.zip(counts).filter(|(_, count)| *count > 0).collect()
}

/// The kind of file that `written` ends in, under each of the project's own folders in `base`.
fn under_each_top(workspace: &Workspace, base: &Path, written: &str) -> Vec<String> {
    let kind = written.rsplit_once('/').map(|(_, kind)| kind);
    let Some(kind) = kind.filter(|kind| kind.contains(char::is_alphanumeric)) else {
        return Vec::new();
    };
    let folders = workspace.inventory().folders().iter();
    let tops = folders.filter(|folder| folder.path.parent() == Some(base));
    tops.filter_map(|folder| folder.path.file_name()?.to_str())
        .filter(|name| !name.starts_with('.') && aside(Path::new(name)).is_none())
        .take(MOST_TOPS)
        .map(|name| format!("{name}/**/{kind}"))
        .collect()
}

fn rewritings(workspace: &Workspace, base: &Path, written: &str) -> Vec<String> {
    let relative =
        written.strip_prefix("./").or(written.strip_prefix(&format!("{}/", with_slashes(base))));
    let plain = relative.unwrap_or(written).trim_start_matches('/');
    // Without a slash inside, a pattern would match at any depth.
    let anchor =
        if relative.is_some() && !plain.trim_end_matches("/**").contains('/') { "/" } else { "" };
    let listed = Vec::from_iter(plain.split([' ', ';', '\n']).filter(|part| !part.is_empty()));
    let mut found = vec![
        format!("{anchor}{plain}"),
        format!("{anchor}{}", plain.replace('[', "[[]")),
        plain.replace('\\', "/"),
        plain.trim_matches(['[', ']']).to_owned(),
        groups_as_braces(plain),
        format!("{{{}}}", listed.join(",")),
        plain.replace("/**.", "/**/*."),
    ];
    let names: Vec<&str> = plain.split('/').collect();
    let (folders, last) = (&names[..names.len() - 1], names.len() - 1);
    let fixed = folders.iter().take_while(|name| !name.contains(['*', '?', '[', '{'])).count();
    let inventory = workspace.inventory();
    let base_name = base.strip_prefix(workspace.root()).map(with_slashes).unwrap_or_default();
    let with_rest = |start: &str, from: usize| {
        format!("{start}/{}", names[from..].join("/")).trim_start_matches('/').to_owned()
    };

    // The innermost named folder, wherever it is now.
    let moved = names[..fixed].last().into_iter().flat_map(|name| inventory.named(name));
    for path in moved.take(3).map(|(folder, entry)| folder.relative_of(entry)) {
        found.extend(path.strip_prefix(&base_name).map(|moved| with_rest(moved, fixed)));
    }
    for depth in 0..fixed {
        let parent = names[..depth].join("/");
        let folder = inventory.folder(format!("{base_name}/{parent}").trim_matches('/'));
        let siblings = folder.into_iter().flat_map(|folder| &folder.entries);
        let similar = closest(names[depth], siblings.filter_map(|entry| entry.name.to_str()));
        found.extend(similar.map(|similar| with_rest(&format!("{parent}/{similar}"), depth + 1)));
    }
    found.push(format!("**/{plain}"));
    found.push(plain.replacen("/*.", "/**/*.", 1));
    if let Some((folders, _)) = plain.rsplit_once("*.").filter(|_| fixed > 0) {
        found.push(format!("{folders}*"));
    }
    for depth in (1..fixed).rev().filter(|_| names[last].contains(char::is_alphanumeric)) {
        found.push(with_rest(&format!("{}/**", names[..depth].join("/")), last));
    }
    found.retain(|candidate| candidate != written);
    found
}
