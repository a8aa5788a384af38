//! Which files each scoped rule reaches, and which on-demand files one read brings in together.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::near_patterns;
use super::reach::{self, Reach};
use crate::files::{Folder, Inventory, Workspace, aside, with_slashes};
use crate::model::{Cause, Fate, Load, Pattern, PatternFlaw, PatternReach, Refusal, Scope, Survey};
use crate::parse::globs::Matcher;

const MOST_SUGGESTIONS: usize = 30;

/// Fills in the survey's patterns and overlaps, and turns a rule that matches nothing into one that never arrives.
pub fn resolve(workspace: &Workspace, survey: &mut Survey) {
    let mut scopes: Vec<Arc<Scope>> =
        survey.loads.iter().filter_map(|load| load.scope.clone()).collect();
    scopes.extend(
        survey.loads.iter().flat_map(Load::triggers).filter_map(|trigger| trigger.scope.clone()),
    );
    scopes.sort_by_key(Arc::as_ptr);
    scopes.dedup_by_key(|scope| Arc::as_ptr(scope));
    let reach = reach::of(workspace, &scopes.iter().map(Arc::as_ref).collect::<Vec<_>>());
    let number_of = |scope: &Arc<Scope>| {
        scopes.partition_point(|known| Arc::as_ptr(known) < Arc::as_ptr(scope))
    };
    let reads = reads(workspace, &survey.loads, &reach, number_of);
    let live: FxHashSet<_> = reads.iter().flatten().copied().collect();
    survey.overlaps = reads.into_iter().filter(|loads| loads.len() > 1).collect();

    let mut suggestions = 0..MOST_SUGGESTIONS;
    for (index, load) in survey.loads.iter_mut().enumerate() {
        let mut may_match_unlisted = false;
        for (scope, pattern, &count) in load.scope.iter().flat_map(|s| {
            s.patterns.iter().zip(&reach.counts[number_of(s)]).map(move |(p, c)| (s, p, c))
        }) {
            let is_unlisted = count == 0 && reaches_unlisted(workspace, &scope.base, pattern);
            may_match_unlisted |= is_unlisted;
            let is_dead = count == 0 && !is_unlisted && load.path.starts_with(workspace.root());
            let suggestion = (is_dead && suggestions.next().is_some())
                .then(|| near_patterns::suggest(workspace, &scope.base, pattern));
            let (matches, suggestion, mut pattern) =
                (count + usize::from(is_unlisted), suggestion.flatten(), pattern.clone());
            if pattern.flaw.is_none()
                && pattern.written.contains('[')
                && suggestion.as_ref() == Some(&pattern.written.replace('[', "[[]"))
            {
                pattern.flaw = Some(PatternFlaw::LiteralBrackets);
            }
            survey.patterns.push(PatternReach {
                rule: load.path.clone(),
                pattern,
                matches,
                suggestion,
            });
        }
        if !live.contains(&index) && !may_match_unlisted && !load.triggers().is_empty() {
            let reason = "it loads only with a file that its patterns match, and no file does";
            load.fate = Fate::Never(Refusal::new(Cause::NoMatch, reason));
        }
    }
}

/// Each set of `loads`, by their places, that reading one file brings in.
fn reads(
    workspace: &Workspace,
    loads: &[Load],
    reach: &Reach,
    number_of: impl Fn(&Arc<Scope>) -> usize,
) -> BTreeSet<Vec<usize>> {
    let mut by_folder: FxHashMap<&OsStr, Vec<usize>> = FxHashMap::default();
    let mut by_scope = vec![Vec::new(); reach.counts.len()];
    for (index, load) in loads.iter().enumerate() {
        for trigger in load.triggers() {
            let folder = trigger.folder.strip_prefix(workspace.root()).unwrap_or("".as_ref());
            let unscoped = by_folder.entry(folder.as_os_str()).or_default();
            match &trigger.scope {
                Some(scope) => by_scope[number_of(scope)].push((index, folder)),
                None => unscoped.push(index),
            }
        }
    }
    // A file stands for all that match the same scopes below the same trigger's folder.
    let mut nearest: Vec<&OsStr> = Vec::new();
    for folder in workspace.inventory().folders() {
        let own = Path::new(&folder.relative).components().collect::<PathBuf>();
        let own = by_folder.get_key_value(own.as_os_str()).map(|(folder, _)| *folder);
        nearest.push(own.or(folder.parent.map(|parent| nearest[parent])).unwrap_or_default());
    }
    let places = reach.places.iter().map(|&(folder, set)| (nearest[folder], set));
    let places: FxHashSet<_> = places.chain(by_folder.keys().map(|&folder| (folder, 0))).collect();
    let reads = places.into_iter().map(|(folder, set)| {
        let above = Path::new(folder).ancestors().filter_map(|up| by_folder.get(up.as_os_str()));
        let scoped = reach.sets[set].iter().flat_map(|&scope| &by_scope[scope]);
        let scoped = scoped.filter(|(_, own)| Path::new(folder).starts_with(own));
        let read: BTreeSet<_> = above.flatten().chain(scoped.map(|(load, _)| load)).collect();
        read.into_iter().copied().collect()
    });
    reads.collect()
}

/// Whether `pattern` is aimed at files that git ignores, or into a folder or submodule that is not listed.
fn reaches_unlisted(workspace: &Workspace, base: &Path, pattern: &Pattern) -> bool {
    let written = pattern.written.trim_start_matches('/');
    if written.contains("..") || pattern.flaw.is_some() {
        return false;
    }
    let fixed = &written[..written.find(['*', '?', '[', '{']).unwrap_or(written.len())];
    let folder = base.join(fixed.rsplit_once('/').map_or("", |(folder, _)| folder));
    let is_unlisted = folder.strip_prefix(workspace.root()).is_ok_and(|relative| {
        workspace.inventory().folder(&with_slashes(relative)).is_none()
            && workspace.probe(&folder).is_folder()
    });
    // Nothing is known of an absent submodule, so any pattern that can lead into it may match.
    let may_enter = |top: &str| {
        let top = workspace.root().join(top);
        let depth = top.strip_prefix(base).map_or(0, |way| way.iter().count());
        let slashes = written.matches('/').count();
        let descends = slashes == 0 || slashes >= depth || written.contains("**");
        let is_own = top.strip_prefix(&folder).is_ok_and(|way| aside(way).is_none());
        folder.starts_with(&top) || (is_own && descends)
    };
    let matcher = LazyCell::new(|| Matcher::new(&pattern.globs));
    let has_match = |inner: &Folder| {
        let Ok(way) = inner.path.strip_prefix(base) else { return false };
        inner
            .entries
            .iter()
            .any(|one| matcher.covering(&with_slashes(&way.join(&one.name))).is_some())
    };
    is_unlisted
        || workspace.is_ignored(&base.join(written.replace("**/", "").replace('*', "x")), false)
        || workspace.unknown_folders().any(may_enter)
        || workspace.inventories().skip(1).flat_map(Inventory::folders).any(has_match)
}
