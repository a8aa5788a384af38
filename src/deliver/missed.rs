//! Of the rules that apply, the texts that the model neither has nor gets from the agent itself.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use memchr::memmem;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::conversation::Context;
use super::event::OwnLoading;
use super::rules::{Deliverer, RuleFile, outline, text};
use crate::agents::{self, Sent};
use crate::files::path_digest;
use crate::privacy::{self, Audience, Choices};
use crate::text::secrets::redact;
use crate::text::shorten;
use crate::text::terminal::{escape, escape_lines};

const LONGEST_LABEL: usize = 300;
const GOES_ON: &str = "\n\n(The file goes on; read the rest of it yourself.)";

/// A text that the model lacks.
pub struct Missed {
    /// Is the same for identical copies.
    pub key: u64,
    /// The id of the rule that it is, or that imports it.
    pub rule: u64,
    pub path: PathBuf,
    /// The path as the model can read it.
    pub name: String,
    /// The files that it applies to, as words to follow the name.
    pub scope: String,
    pub text: String,
    pub trigger: Option<PathBuf>,
}

/// A rule that applies now, and the file that makes it so.
pub type Due<'a> = (&'a RuleFile, Option<&'a PathBuf>);

impl Deliverer<'_> {
    /// What the model lacks of the `due` rules, which are among `all`, once the agent has done its own
    /// loading for `files`. Rules of which it lacks nothing are settled in `context`.
    pub(super) fn missed(
        &self,
        (all, due): (&[RuleFile], &[Due]),
        (files, own): (&[PathBuf], OwnLoading),
        context: &mut Context,
    ) -> Vec<Missed> {
        let own_texts = LazyCell::new(|| self.own_texts(files, own));
        let mut opened = Vec::new();
        for &(rule, trigger) in due {
            let surveys = [self.open(rule)];
            let private = privacy::classify(self.workspace, self.start, &surveys, Choices::ASKED);
            let loads = surveys.into_iter().flat_map(|survey| survey.loads);
            let allowed = loads.filter(|load| Audience::Model.may_see(private.get(&load.path)));
            for (text, load) in allowed.filter_map(|load| Some((text(&load)?, load))) {
                let lines = outline(&text);
                let folder = rule.nested_in.as_deref().map_or(0, path_digest);
                let key = xxh3_64_with_seed(lines.as_bytes(), folder);
                if context.known.contains(&key) {
                    continue;
                }
                let is_among =
                    |all: &[OwnText]| all.iter().any(|own| own.holds(&load.path, &lines));
                if context.loaded.contains(&path_digest(&load.path)) || is_among(&own_texts.0) {
                    context.known.insert(key);
                } else if is_among(&own_texts.1) {
                    context.presume(key);
                }
                opened.push((key, rule, trigger, load, text));
            }
        }
        // A copy that comes later in the list may be the one that the agent has loaded.
        opened.retain(|(key, ..)| !context.known.contains(key));
        let open: FxHashSet<_> = opened.iter().map(|(_, rule, ..)| rule.id).collect();
        context.settled.extend(due.iter().map(|(rule, _)| rule.id).filter(|id| !open.contains(id)));

        let mut seen = FxHashSet::default();
        opened.retain(|(key, ..)| !context.is_presumed(*key) && seen.insert(*key));
        let missed = opened.into_iter().map(|(key, rule, trigger, load, text)| Missed {
            key,
            rule: rule.id,
            name: self.name(&load.found_as),
            scope: self.scope(rule, all),
            text: escape_lines(&text) + if load.is_cut() { GOES_ON } else { "" },
            path: load.found_as,
            trigger: trigger.map(|file| file.to_string_lossy().as_ref().into()),
        });
        missed.collect()
    }

    /// What the agent sends by itself for certain, and what it probably does.
    fn own_texts(&self, files: &[PathBuf], own: OwnLoading) -> (Vec<OwnText>, Vec<OwnText>) {
        let reads = if own == OwnLoading::None { &[] } else { files };
        let sent = agents::context(self.workspace, self.start, self.agent, reads);
        let (mut certain, mut probable) = (sent.launch, sent.on_demand);
        if own == OwnLoading::Certain {
            certain.append(&mut probable);
        }
        // Only its Read tool brings Claude Code a nested AGENTS.md, unless a CLAUDE.md imports that.
        let paths: FxHashSet<_> = probable.iter().map(|sent| sent.path.clone()).collect();
        probable.retain(|sent| {
            !sent.path.ends_with("AGENTS.md")
                || paths.contains(&sent.path.with_file_name("CLAUDE.md"))
        });
        let prepared = |sent: Vec<Sent>| {
            let own = |sent: Sent| OwnText {
                real: self.workspace.probe(&sent.path).real,
                lines: outline(&sent.text),
            };
            sent.into_iter().map(own).collect()
        };
        (prepared(certain), prepared(probable))
    }

    /// `path` from where the agent stands.
    pub(super) fn name(&self, path: &Path) -> String {
        let name = path.trim_prefix(self.start).to_string_lossy();
        shorten(&escape(&redact(&name)), LONGEST_LABEL)
    }

    /// The files that `rule` and its copies apply to, since only one of them is sent.
    fn scope(&self, rule: &RuleFile, all: &[RuleFile]) -> String {
        let copies =
            all.iter().filter(|r| r.wording == rule.wording && r.nested_in == rule.nested_in);
        let is_scoped = copies.clone().all(|copy| copy.reach.patterns().next().is_some());
        let mut patterns = Vec::from_iter(copies.flat_map(|copy| copy.reach.patterns()));
        let mut seen = FxHashSet::default();
        patterns.retain(|pattern| is_scoped && seen.insert(*pattern));
        let under = match rule.reach.base.as_path() {
            base if base == self.start || (patterns.is_empty() && rule.nested_in.is_none()) => {
                String::new()
            }
            base => format!(" under {}/", self.name(base)),
        };
        match shorten(&escape(&patterns.join(", ")), LONGEST_LABEL) {
            none if none.is_empty() && under.is_empty() => none,
            none if none.is_empty() => format!(" (for files{under})"),
            patterns => format!(" (for files{under} that match {patterns})"),
        }
    }
}

/// A text that the agent sends by itself.
struct OwnText {
    real: PathBuf,
    lines: String,
}

impl OwnText {
    /// Whether it is the file at `real` and not cut short, or has all its `lines` in it.
    fn holds(&self, real: &Path, lines: &str) -> bool {
        let has = |part: &str| memmem::find(self.lines.as_bytes(), part.as_bytes()).is_some();
        // Agents differ in what they make of comments and imports, so one file has several texts.
        let last_plain = || lines.lines().rfind(|line| !line.contains('@')).unwrap_or_default();
        (self.real == real && has(last_plain())) || has(lines)
    }
}
