//! What one agent is told on one side of a change.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::{Reach, Stage};
use crate::files::Workspace;
use crate::model::{Agent, Arrival, Aside, Content, Loss, Snapshot};
use crate::parse;

/// One file as one agent treats it.
#[derive(Debug)]
pub struct Text<'a> {
    pub path: &'a Path,
    pub content: Content,
    pub reach: Reach,
    pub losses: &'a [Loss],
    pub is_prose: bool,
    /// Where its instructions start: a skill's frontmatter is none.
    pub start: usize,
}

impl Text<'_> {
    /// Whether the agent gets the same from both, as far as that shows without reading them.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.path, self.content.source.hash, &self.reach.key, self.losses)
            == (other.path, other.content.source.hash, &other.reach.key, other.losses)
    }
}

/// The project's own texts. Fixtures and vendored files count only where they arrive at launch.
pub fn texts<'a>(snapshot: &'a Snapshot, workspace: &Workspace, agent: Agent) -> Vec<Text<'a>> {
    let files = FxHashMap::from_iter(snapshot.files.iter().map(|file| (&file.path, file)));
    let loads = snapshot.survey(agent).into_iter().flat_map(|survey| &survey.loads);
    let texts = loads.filter_map(|load| {
        let file = files.get(&load.path)?;
        let skill = load.skill.as_ref().filter(|_| load.is_skill());
        let is_own = match skill {
            Some(skill) => !skill.is_installed && file.aside != Some(Aside::Fixture),
            None => file.aside.is_none() || load.arrival() == Arrival::Launch,
        };
        let content = file.content.clone().filter(|_| is_own)?;
        let reach = match skill.filter(|_| load.can_arrive()) {
            Some(it) => Reach::new(Stage::Chosen, format!("with the {} `{}`", it.kind, it.name)),
            None => Reach::of(load, workspace),
        };
        let start = parse::frontmatter::end(skill.and(content.document.frontmatter.as_ref()));
        let is_prose = load.is_prose();
        Some(Text { path: &load.path, content, reach, losses: &load.losses, is_prose, start })
    });
    texts.collect()
}

/// The files that arrive on the `other` side, and on this one are there with nothing leading to them.
pub fn unreached<'a>(
    own: &[Text],
    other: &[Text<'a>],
    snapshot: &Snapshot,
    workspace: &Workspace,
) -> Vec<Text<'a>> {
    let known = FxHashSet::from_iter(own.iter().map(|text| text.path));
    let missing = other.iter().filter(|text| {
        text.reach.stage != Stage::Never
            && !known.contains(text.path)
            && snapshot.private.get(text.path) == Default::default()
            && workspace.probe(text.path).real == text.path
    });
    let texts = missing.filter_map(|&Text { path, is_prose, .. }| {
        let source = workspace.source(path).ok()?;
        let content = Content { document: Arc::new(parse::document(&source, &[])), source };
        let reach = Reach::new(Stage::Never, "nothing leads the agent to this file");
        Some(Text { path, content, reach, losses: &[], is_prose, start: 0 })
    });
    texts.collect()
}
