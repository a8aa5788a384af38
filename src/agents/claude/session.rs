//! The state that the steps of Claude Code's loading share.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::body::Body;
use super::filters::Filters;
use super::places::Places;
use super::settings::{self, Layers};
use crate::agents::reader::Reader;
use crate::files::{Workspace, lock};
use crate::model::{Agent, Cause, Refusal, Setting, Source};

/// One run of Claude Code.
pub struct Session<'a> {
    pub workspace: &'a Workspace,
    pub start: &'a Path,
    pub places: Places<'a>,
    pub settings: Layers,
    pub filters: Filters,
    /// The variable or setting that turns every instruction file off.
    pub disabled: Option<Refusal>,
    /// The same for the files that a read would bring.
    pub disabled_on_demand: Option<Refusal>,
    is_approved: OnceLock<bool>,
    bodies: Mutex<FxHashMap<u128, Arc<Body>>>,
}

impl<'a> Session<'a> {
    pub fn new(workspace: &'a Workspace, start: &'a Path) -> Self {
        let mut places = Places::new(Reader { workspace, start, agent: Agent::Claude });
        let settings = Layers::read(&places);
        let filters = Filters::new(&places, &settings);
        let moved =
            settings.strongest(settings::CONFIG_FOLDER).map(|entry| Path::new(&entry.value));
        places.config =
            moved.filter(|folder| folder.is_absolute()).map(Into::into).or(places.config);
        let switches = [settings::SAFE_MODE, settings::SIMPLE, settings::DISABLE_FILES];
        let disabled = switched_off(workspace, &settings, &switches, "all instruction files");
        let disabled_on_demand = disabled.clone().or_else(|| {
            switched_off(
                workspace,
                &settings,
                &[settings::DISABLE_ATTACHMENTS],
                "nested files and scoped rules",
            )
        });
        let (is_approved, bodies) = Default::default();
        Self {
            workspace,
            start,
            places,
            settings,
            filters,
            disabled,
            disabled_on_demand,
            is_approved,
            bodies,
        }
    }

    /// Asked only when it matters, because the file that says so changes all the time.
    pub fn is_approved(&self) -> bool {
        *self.is_approved.get_or_init(|| self.places.is_approved())
    }

    /// An environment variable, which the settings may set too.
    pub fn variable(&self, name: &str) -> Option<String> {
        let set = self.settings.member("env", name).map(|node| node.value);
        let set = set.map(|value| value.as_str().map_or_else(|| value.to_string(), Into::into));
        set.or_else(|| self.workspace.variable(name).map(Into::into))
    }

    pub fn is_on(&self, variable: &str) -> bool {
        self.variable(variable).is_some_and(|value| settings::switch(&value) == Some(true))
    }

    pub fn body(&self, source: &Source) -> Arc<Body> {
        let known = lock(&self.bodies).get(&source.hash).cloned();
        let body = known.unwrap_or_else(|| Body::of(source).into());
        lock(&self.bodies).entry(source.hash).or_insert(body).clone()
    }
}

/// The first of the variables that is on, in the `env` of the settings or else in the environment.
fn switched_off(
    workspace: &Workspace,
    layers: &Layers,
    keys: &[&str],
    what: &str,
) -> Option<Refusal> {
    let is_on = |value: &str| settings::switch(value) == Some(true);
    keys.iter().find_map(|key| {
        if let Some(entry) = layers.strongest(key) {
            return is_on(&entry.value).then(|| turned_off(workspace, entry));
        }
        let name = key.trim_start_matches("env.");

        workspace.variable(name).is_some_and(is_on).then(|| Refusal::by_variable(name, what))
    })
}

pub fn turned_off(workspace: &Workspace, entry: &Setting) -> Refusal {
    let setting = format!("{}: {}", entry.key, entry.clone().masked().value);
    let reason = format!("`{setting}` in {} turns such files off", workspace.name(&entry.path));
    Refusal::new(Cause::Disabled, reason).by(entry.place()).about(setting)
}
