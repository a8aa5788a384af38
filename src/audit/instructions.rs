//! A project's instructions that tool calls can break, as they are today.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::check::analysis::{Analysis, Overrides, analyse};
use crate::check::guardable;
use crate::files::with_slashes;
use crate::job::{Job, Site, View};
use crate::model::{Agent, Arrival, Cause, CueKind, Document, Fate, Level, Load, Result, Verdict};
use crate::parse::requirement::Check;
use crate::parse::wording::{self, Stated};

/// The agents whose transcripts are read, and whose calls a guard can refuse.
pub const AGENTS: [Agent; 3] = [Agent::Claude, Agent::Codex, Agent::Gemini];

#[derive(Debug, Clone)]
pub struct Checkable {
    pub path: PathBuf,
    pub line: u32,
    pub end_line: u32,
    /// Its items, a line each.
    pub text: String,
    pub check: Check,
    /// The same for as long as the file has this check.
    pub key: String,
    /// The agents that it is meant for.
    pub agents: Vec<Agent>,
    pub is_contradicted: bool,
}

pub struct Instructions {
    pub analysis: Analysis,
    pub checkable: Vec<Checkable>,
    /// How many other instructions give an order.
    pub unchecked: usize,
}

impl Checkable {
    pub fn new(path: &Path, document: &Document, Stated { items, check }: Stated) -> Self {
        let items = &document.instructions[items];
        Self {
            path: path.into(),
            line: items[0].line,
            end_line: items[items.len() - 1].end_line,
            text: items.iter().map(|item| item.text.as_str()).collect::<Vec<_>>().join("\n"),
            check,
            key: String::new(),
            agents: Vec::new(),
            is_contradicted: false,
        }
    }

    pub fn has_line(&self, path: &Path, line: u32) -> bool {
        self.path == path && (self.line..=self.end_line).contains(&line)
    }
}

impl Instructions {
    pub fn of(job: &Job, root: &Path) -> Result<Self> {
        let view = View { agents: AGENTS.into(), ..View::of(root) };
        let analysis = analyse(
            job,
            &Site::at_root(root),
            &view,
            &Overrides { is_one_off: true, ..Overrides::default() },
        )?;
        let snapshot = &analysis.snapshot;
        let mut loads = FxHashMap::<&Path, Vec<(Agent, &Load)>>::default();
        for survey in &snapshot.surveys {
            survey
                .loads
                .iter()
                .for_each(|load| loads.entry(&load.path).or_default().push((survey.agent, load)));
        }
        let is_own =
            |load: &&Load| load.arrival() == Arrival::Launch && load.level == Level::Project;
        let served: Vec<_> = snapshot
            .surveys
            .iter()
            .filter(|it| it.loads.iter().any(|load| is_own(&load)))
            .map(|it| it.agent)
            .collect();
        let conflicts: Vec<_> = analysis
            .findings
            .iter()
            .filter(|finding| {
                crate::check::rules::catalogue().iter().any(|rule| {
                    rule.id == finding.rule
                        && matches!(rule.verdict, Some((Verdict::Contradicted, _)))
                })
            })
            .collect();
        let (mut checkable, mut unchecked, mut arriving) = (Vec::new(), 0, FxHashSet::default());
        for file in snapshot.files.iter().filter(|file| file.aside.is_none()) {
            let loads = &loads[file.path.as_path()];
            let is_standing = loads.iter().all(|(_, load)| guardable::is_standing(load));
            let Some(content) = file.content.as_ref().filter(|_| is_standing) else {
                continue;
            };
            let (document, stated) = (&content.document, wording::checks(&content.document));
            let checked: FxHashSet<_> = stated.iter().flat_map(|one| one.items.clone()).collect();
            unchecked += document
                .cues
                .iter()
                .filter(|cue| {
                    cue.kind == CueKind::Order && !checked.contains(&(cue.ordinal as usize))
                })
                .count();
            for stated in stated {
                let mut one = Checkable::new(&file.path, document, stated);
                limit(&mut one.check, loads, root);
                one.key = format!(
                    "{:016x}",
                    xxh3_64(format!("{} {:?}", file.name, one.check).as_bytes())
                );
                one.is_contradicted = conflicts
                    .iter()
                    .any(|finding| finding.concerns(&one.path, one.line..=one.end_line));
                one.agents
                    .extend(loads.iter().filter(|(_, load)| load.can_arrive()).map(|it| it.0));
                arriving.extend(one.agents.iter().flat_map(|&agent| {
                    one.check.requires.iter().map(move |it| (agent, it.clone()))
                }));
                checkable.push((one, file.level));
            }
        }
        // An agent that misses an instruction is held to it, unless it has a file of its own and this is another's.
        for (one, level) in &mut checkable {
            let is_meant = |agent: &Agent| {
                let load = loads[one.path.as_path()].iter().find(|(other, _)| other == agent);
                let is_foreign = load.is_none_or(|(_, load)| {
                    load.refusal().is_some_and(|it| it.cause == Cause::Foreign)
                });
                let is_anothers = is_foreign
                    && (*level < Level::Ancestor
                        || served.contains(agent) && !one.path.ends_with("AGENTS.md"));
                let has_copy =
                    one.check.requires.iter().any(|it| arriving.contains(&(*agent, it.clone())));
                one.agents.contains(agent) || !is_anothers && !has_copy
            };
            one.agents = AGENTS.into_iter().filter(is_meant).collect();
        }
        Ok(Self { checkable: checkable.into_iter().map(|it| it.0).collect(), unchecked, analysis })
    }

    /// Whether a clone of the project has `one`.
    pub fn is_shared(&self, one: &Checkable) -> bool {
        guardable::is_shared(&self.analysis.snapshot, &one.path)
    }

    pub fn checks(&self) -> Vec<Check> {
        self.checkable.iter().map(|one| one.check.clone()).collect()
    }
}

/// Limits `check` to the files for which its own file loads.
fn limit(check: &mut Check, loads: &[(Agent, &Load)], root: &Path) {
    let Some((_, load)) = loads.iter().min_by_key(|(_, load)| load.arrival()) else { return };
    let trigger = match &load.fate {
        Fate::Launch => return,
        Fate::OnDemand(triggers) => triggers.first(),
        Fate::Never(_) => None,
    };
    let scope = trigger.and_then(|it| it.scope.as_ref()).or(load.scope.as_ref());
    let own = || load.found_as.parent().filter(|_| load.level == Level::Nested);
    let folder =
        scope.map(|it| it.base.as_path()).or(trigger.map(|it| it.folder.as_path())).or_else(own);
    let inside = folder.and_then(|folder| folder.strip_prefix(root).ok()).unwrap_or(Path::new(""));
    check.folder = with_slashes(
        &inside
            .iter()
            .take_while(|name| !name.to_string_lossy().starts_with('.'))
            .collect::<PathBuf>(),
    );
    let globs = scope.iter().flat_map(|it| &it.patterns).flat_map(|pattern| &pattern.globs);
    check.globs = globs.filter(|glob| !glob.negated).map(|glob| glob.text.clone()).collect();
}
