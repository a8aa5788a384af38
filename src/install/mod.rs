//! `install`: puts whyrule into the settings of an agent, and takes it out again.

pub mod failure;
mod hooks;
mod json;
mod launcher;

use std::path::{Path, PathBuf};

pub use hooks::Feature;
use jsonc_parser::cst::CstObject;
use strum::VariantArray;

use self::InstallScope::{Local, Project, User};
use crate::files::write::Target;
use crate::files::{Environment, path_digest};
use crate::job::{Whyrule, real};
use crate::model::{Agent, Error, Result};

/// pi has no hooks, and runs an extension instead.
const EXTENSION: &str = include_str!("whyrule.ts");
/// How every version of the extension begins.
const EXTENSION_MARK: &str = "// Written by `whyrule install --deliver`";
const SERVERS: &str = "mcpServers";

/// Whose settings to change.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InstallScope {
    /// The user's, for every project.
    User,
    /// The shared ones of the project in this folder.
    Project(PathBuf),
    /// The personal ones of the project in this folder.
    Local(PathBuf),
}

/// One feature in one settings file, as that was read.
#[derive(Debug)]
pub struct Installation {
    pub(crate) feature: Feature,
    pub(crate) agent: Agent,
    environment: Environment,
    file: Target,
    /// `None` if the file does not exist.
    text: Option<String>,
    /// The text with the feature in it.
    wanted: String,
    /// The features that the file has now.
    present: Vec<Feature>,
    /// The copies that 0.2.0 left beside settings files.
    old_backups: Vec<Target>,
}

impl Whyrule {
    /// Reads the file that would give `agent` the `feature` in `scope`. One that is somebody else's or
    /// cannot be parsed is an error, and is never written.
    pub fn installation(
        &self,
        feature: Feature,
        agent: Agent,
        scope: &InstallScope,
    ) -> Result<Installation> {
        let (root, scopes) = match scope {
            User => (None, vec![User]),
            Project(folder) | Local(folder) => (
                Some(self.project_root(folder)?),
                vec![Project(folder.clone()), Local(folder.clone())],
            ),
        };
        let target = |path: &Path| match &root {
            Some(root) => Target::in_project(root, path),
            None => Target::personal(path),
        };
        let environment = self.environment.clone();
        let path = |feature, agent, scope| settings_path(&environment, feature, agent, scope);
        let file = target(&path(feature, agent, scope)?)?;
        let old_backups = (scopes.iter())
            .flat_map(|scope| {
                Agent::VARIANTS.iter().flat_map(move |&agent| path(Feature::Delivery, agent, scope))
            })
            .flat_map(|path| target(&path.with_added_extension("whyrule-backup")))
            .filter(|backup| backup.path().is_file() && !backup.path().is_symlink())
            .collect();
        let (text, mut present) = (file.read()?, Vec::new());
        let before = text.as_deref().unwrap_or_default();
        let wanted = if agent == Agent::Pi {
            if text.is_some() && !before.contains(EXTENSION_MARK) {
                return Err(file.refusal("whyrule did not write it"));
            }
            present.extend(text.as_ref().map(|_| feature));
            // A checkout may have changed the line ends.
            if before.lines().eq(EXTENSION.lines()) { before } else { EXTENSION }.into()
        } else {
            let edited = json::edit(before, agent, |settings| {
                if root.is_some()
                    && file.path().is_symlink()
                    && !is_settings(settings, &file, agent)
                {
                    return Err("it is a link to a file of another kind".into());
                }
                present.extend(hooks::entries(settings).iter().map(|entry| entry.feature));
                present.extend(server(settings).map(|_| Feature::Mcp));
                add(settings, feature, agent)
            });
            edited.map_err(|fault| file.refusal(fault))?
        };
        Ok(Installation { feature, agent, environment, file, text, wanted, present, old_backups })
    }
}

/// Whether the JSON at the end of a link is an agent's. Manifests can have the same keys, and a `name`.
fn is_settings(json: &CstObject, file: &Target, agent: Agent) -> bool {
    let has = |key| json::property(json, key).is_some();
    let mut names = file.real_path().iter().rev().take(2).map(|name| name.to_string_lossy());
    let is_like = ["hooks", "permissions", "model", SERVERS].into_iter().any(has)
        || names.any(|name| name.contains(agent.as_str()));
    json.properties().is_empty() || (is_like && !has("name"))
}

fn settings_path(
    environment: &Environment,
    feature: Feature,
    agent: Agent,
    scope: &InstallScope,
) -> Result<PathBuf> {
    let refuse = |cause: &str| Err(Error::Usage(cause.replace("AGENT", agent.title())));
    // The agent's folder in a project, and the file in that or in the user's own.
    let (in_project, name) = match (feature, agent, scope) {
        (Feature::Mcp, Agent::Claude, Project(_)) => ("", ".mcp.json"),
        (Feature::Mcp, ..) => {
            return refuse("the MCP server is registered in a project's .mcp.json");
        }
        (
            Feature::Delivery,
            Agent::Cursor | Agent::Copilot | Agent::CopilotCli | Agent::Opencode,
            _,
        ) => {
            return refuse(
                "rules cannot be delivered to AGENT; choose claude, codex, gemini or pi",
            );
        }
        (Feature::Guards, ..) if feature.events(agent).is_empty() => {
            return refuse("guards cannot be set up in AGENT; choose claude, codex or gemini");
        }
        _ if feature != Feature::Delivery && feature.events(agent).is_empty() => {
            return refuse("AGENT has no such hooks; add --deliver to hand it its rules");
        }
        (_, Agent::Claude, Local(_)) => (".claude", "settings.local.json"),
        (.., Local(_)) => {
            return refuse("AGENT has no personal settings file in a project; use --user");
        }
        (_, Agent::Claude, _) => (".claude", "settings.json"),
        (_, Agent::Codex, _) => (".codex", "hooks.json"),
        (_, Agent::Gemini, _) => (".gemini", "settings.json"),
        _ => (".pi", "extensions/whyrule.ts"),
    };
    let folder = match scope {
        User => crate::agents::home_folder(agent, environment)
            .ok_or_else(|| Error::Usage("there is no home folder".into()))?,
        Project(folder) | Local(folder) => real(folder)?.join(in_project),
    };
    Ok(folder.join(name))
}

fn server(settings: &CstObject) -> Option<jsonc_parser::cst::CstObjectProp> {
    json::property(&json::property(settings, SERVERS)?.object_value()?, "whyrule")
}

fn add(settings: &CstObject, feature: Feature, agent: Agent) -> Result<(), json::Fault> {
    if feature != Feature::Mcp {
        return hooks::add(settings, feature, agent);
    }
    let server = jsonc_parser::json!({ "type": "stdio", "command": "whyrule", "args": ["mcp"] });
    json::property_or(&json::object_or_new(settings, SERVERS)?, "whyrule", server);
    Ok(())
}

/// The checks take all of whyrule's hooks with them.
fn remove(settings: &CstObject, feature: Feature) -> Result<(), json::Fault> {
    if let Some(server) = server(settings).filter(|_| feature == Feature::Mcp) {
        server.remove();
        json::remove_if_empty(json::property(settings, SERVERS));
    }
    let goes = |entry: &hooks::Entry| [Feature::Checks, entry.feature].contains(&feature);
    hooks::entries(settings).into_iter().filter(goes).for_each(|entry| entry.remove(settings));
    Ok(())
}

impl Installation {
    /// The file.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Whether the file has the feature, in the form of any version.
    pub fn is_installed(&self) -> bool {
        self.present.contains(&self.feature)
    }

    /// Whether [`Self::install`] would leave the file as it is.
    pub fn is_current(&self) -> bool {
        self.text.as_ref() == Some(&self.wanted)
    }

    /// The file's text with the feature in it. It is an error if the agent could not run whyrule.
    pub fn planned(&self) -> Result<&str> {
        launcher::require(&self.environment).map(|()| self.wanted.as_str())
    }

    /// Adds the feature, or upgrades it. Returns whether the file had to change.
    pub fn install(&self) -> Result<bool> {
        let planned = self.planned()?;
        self.move_old_backups()?;
        if self.is_current() {
            return Ok(false);
        }
        if let Some((text, backup)) = self.text.as_ref().zip(self.backup(self.path()))
            && self.present.is_empty()
        {
            backup.write(text)?;
        }
        self.file.write(planned).map(|()| true)
    }

    /// Removes the feature, and with the checks all of whyrule's hooks. Returns whether the file had to change.
    pub fn uninstall(&self) -> Result<bool> {
        self.move_old_backups()?;
        let Some(text) = &self.text else { return Ok(false) };
        if self.agent == Agent::Pi {
            return self.file.remove().map(|()| true);
        }
        let Self { feature, agent, .. } = *self;
        let without = |text: &str| json::edit(text, agent, |settings| remove(settings, feature));
        let rest = without(text).map_err(|fault| self.file.refusal(fault))?;
        if rest == *text || text.trim().is_empty() {
            return Ok(false);
        }
        // Adding may have spread one line over several. If nothing else has changed, the backup undoes that.
        let original =
            self.backup(self.path()).and_then(|backup| Some((backup.read().ok()??, backup)));
        let original = original.filter(|(original, _)| {
            let with = json::edit(original, agent, |settings| add(settings, feature, agent));
            let undone = with.and_then(|text| without(&text));
            !original.contains("whyrule hook")
                && undone.is_ok_and(|undone| json::differ_only_in_layout(&undone, &rest))
        });
        match original {
            Some((original, backup)) => self.file.write(&original).and_then(|()| backup.remove()),
            None if json::differ_only_in_layout(&rest, "{}") && !self.path().is_symlink() => {
                self.file.remove()
            }
            None => self.file.write(&rest),
        }
        .map(|()| true)
    }

    /// Moves the backups that 0.2.0 left in the work tree to where backups are now, and returns them.
    pub fn move_old_backups(&self) -> Result<Vec<&Path>> {
        let mut moved = Vec::new();
        for old in &self.old_backups {
            let new = self.backup(&old.path().with_extension(""));
            let Some((text, new)) = old.read().ok().flatten().zip(new) else { continue };
            // One that a full disk cut short is of no use.
            if !new.path().exists() && json::edit(&text, self.agent, |_| Ok(())).is_ok() {
                new.write(&text)?;
            }
            old.remove()?;
            moved.push(old.path());
        }
        Ok(moved)
    }

    /// Where the settings file at `path` is kept as it was before whyrule changed it.
    fn backup(&self, path: &Path) -> Option<Target> {
        let name = format!("{:016x}-{}", path_digest(path), path.file_name()?.display());
        Target::personal(&self.environment.data_folder()?.join("whyrule/backups").join(name))
            .ok()
            .map(Target::private)
    }
}
