//! Claude Code's settings layers.

use std::path::Path;

use super::places::Places;
use super::setting_types;
use crate::agents::settings::{MOST_ENTRIES, Node, Settings, Syntax};
use crate::model::{Layer, Setting, SettingsFile};

pub const EXCLUDES: &str = "claudeMdExcludes";
pub const DENY: &str = "permissions.deny";
pub const ADDITIONAL_DIRECTORIES: &str = "permissions.additionalDirectories";
pub const CLAUDE_MD: &str = "claudeMd";
pub const INSTRUCTION_FILES: &str = "instructionFiles";
pub const AGENTS_PLUGIN: &str = "enabledPlugins.agents-md";
pub const MEMORY_ENABLED: &str = "autoMemoryEnabled";
pub const MEMORY_DIRECTORY: &str = "autoMemoryDirectory";
pub const DISABLE_FILES: &str = "env.CLAUDE_CODE_DISABLE_CLAUDE_MDS";
pub const DISABLE_MEMORY: &str = "env.CLAUDE_CODE_DISABLE_AUTO_MEMORY";
pub const DISABLE_ATTACHMENTS: &str = "env.CLAUDE_CODE_DISABLE_ATTACHMENTS";
pub const SAFE_MODE: &str = "env.CLAUDE_CODE_SAFE_MODE";
pub const SIMPLE: &str = "env.CLAUDE_CODE_SIMPLE";
pub const CONFIG_FOLDER: &str = "env.CLAUDE_CONFIG_DIR";

/// Each key as whyrule calls it, and where it stands. Of two spellings, the later wins.
const KEYS: &[(&str, &str)] = &[
    (EXCLUDES, EXCLUDES),
    (DENY, DENY),
    ("permissions.ask", "permissions.ask"),
    ("permissions.allow", "permissions.allow"),
    ("permissions.defaultMode", "permissions.defaultMode"),
    (ADDITIONAL_DIRECTORIES, ADDITIONAL_DIRECTORIES),
    (CLAUDE_MD, CLAUDE_MD),
    (INSTRUCTION_FILES, "pluginConfigs.agents-md@builtin.options.instructionFiles"),
    (INSTRUCTION_FILES, "pluginConfigs.cc-plugin-agents-md@builtin.options.instructionFiles"),
    (AGENTS_PLUGIN, "enabledPlugins.agents-md@builtin"),
    (AGENTS_PLUGIN, "enabledPlugins.cc-plugin-agents-md@builtin"),
    (MEMORY_ENABLED, MEMORY_ENABLED),
    (MEMORY_DIRECTORY, MEMORY_DIRECTORY),
    (DISABLE_FILES, DISABLE_FILES),
    (DISABLE_MEMORY, DISABLE_MEMORY),
    (DISABLE_ATTACHMENTS, DISABLE_ATTACHMENTS),
    (SAFE_MODE, SAFE_MODE),
    (SIMPLE, SIMPLE),
    (CONFIG_FOLDER, CONFIG_FOLDER),
];

/// The keys whose slips are looked for, and other names that they are given.
const TELLING: [&str; 5] =
    [EXCLUDES, MEMORY_ENABLED, MEMORY_DIRECTORY, ADDITIONAL_DIRECTORIES, DENY];
const MISTAKEN: [(&str, &str); 5] = [
    ("claudeMdIgnore", EXCLUDES),
    ("excludeClaudeMd", EXCLUDES),
    ("autoMemory", MEMORY_ENABLED),
    ("autoMemoryDir", MEMORY_DIRECTORY),
    ("memoryDirectory", MEMORY_DIRECTORY),
];
/// These count only in the user's and the managed settings.
const PERSONAL_VARIABLES: [&str; 4] = [SAFE_MODE, SIMPLE, DISABLE_ATTACHMENTS, CONFIG_FOLDER];

/// All layers, weakest first.
#[derive(Default)]
pub struct Layers {
    pub files: Vec<SettingsFile>,
    pub entries: Vec<Setting>,
    values: Vec<Settings>,
}

impl Layers {
    pub fn read(places: &Places) -> Self {
        let (workspace, start) = (places.reader.workspace, places.reader.start);
        let mut layers = Self::default();
        let mut add = |path, layer, is_read| {
            if !layers.files.iter().any(|file| file.path == path)
                && let Some(new) =
                    Settings::read(workspace, path, layer, is_read, Syntax::StrictJson)
            {
                layers.add(new);
            }
        };
        if let Some(config) = &places.config {
            add(config.join("settings.json"), Layer::User, true);
        }
        add(start.join(".claude/settings.json"), Layer::Project, true);
        add(workspace.root().join(".claude/settings.json"), Layer::Project, false);
        add(start.join(".claude/settings.local.json"), Layer::Local, true);
        add(places.project_key().join(".claude/settings.local.json"), Layer::Local, true);
        add(places.managed.join("managed-settings.json"), Layer::Managed, true);
        let drop_ins = places.managed.join("managed-settings.d");
        for entry in workspace.entries(&drop_ins) {
            if Path::new(&entry.name).extension().is_some_and(|extension| extension == "json") {
                add(drop_ins.join(entry.name), Layer::Managed, true);
            }
        }
        layers
    }

    /// The entries for `key` that Claude Code acts on, weakest first.
    pub fn all<'a>(&'a self, key: &'a str) -> impl DoubleEndedIterator<Item = &'a Setting> {
        self.entries.iter().filter(move |entry| entry.effective && entry.key == key)
    }

    pub fn strongest<'a>(&'a self, key: &'a str) -> Option<&'a Setting> {
        self.all(key).next_back()
    }

    /// The files that Claude Code acts on, weakest first.
    pub fn read_files(&self) -> Vec<&Settings> {
        self.values.iter().filter(|it| it.file.is_read && it.file.void.is_none()).collect()
    }

    /// The strongest value of `name`, which may hold dots, in the object at `key`.
    pub fn member(&self, key: &str, name: &str) -> Option<Node<'_>> {
        let (whole, layers) = (format!("{key}.{name}"), self.read_files().into_iter().rev());
        layers.filter(|it| is_honoured(&whole, it.file.layer)).find_map(|it| it.get(key)?.get(name))
    }

    fn add(&mut self, mut settings: Settings) {
        let layer = settings.file.layer;
        if layer != Layer::Managed && settings.file.void.is_none() {
            settings.file.void = setting_types::fault(&settings);
        }
        for &(key, written) in KEYS {
            let is_set = |node: &Node| node.value.as_array().is_none_or(|list| !list.is_empty());
            let Some(node) = settings.get(written).filter(is_set) else { continue };

            let fits = setting_types::fits(key, node.value);
            self.entries.extend(node.entries(key, is_honoured(key, layer) && fits));
        }
        self.entries.extend(hooks(&settings).take(MOST_ENTRIES));
        let slips = settings.near_keys(&TELLING, &MISTAKEN);
        self.entries.extend(slips.iter().map(|slip| slip.entry()));
        self.files.push(settings.file.clone());
        self.values.push(settings);
    }
}

/// Whether `key` has any effect in `layer`.
fn is_honoured(key: &str, layer: Layer) -> bool {
    match key {
        CLAUDE_MD => layer == Layer::Managed,
        _ if key == INSTRUCTION_FILES || PERSONAL_VARIABLES.contains(&key) => {
            matches!(layer, Layer::User | Layer::Managed)
        }
        _ => true,
    }
}

/// The command, or else the prompt or address, of each hook.
fn hooks(settings: &Settings) -> impl Iterator<Item = Setting> {
    let events = settings.get("hooks").into_iter().flat_map(Node::members);
    let groups = events.flat_map(|(event, groups)| groups.items().map(move |one| (event, one)));
    groups.flat_map(|(event, group)| {
        group.get("hooks").into_iter().flat_map(Node::items).filter_map(move |hook| {
            let text = |key| hook.get(key).filter(|node| node.value.is_string());
            let entry = text("command")
                .or(text("prompt"))
                .or(text("url"))?
                .entries(&format!("hooks.{event}"), true)
                .pop()?;
            Some(Setting { matcher: group.value["matcher"].as_str().map(Into::into), ..entry })
        })
    })
}

/// What a switch such as `CLAUDE_CODE_DISABLE_AUTO_MEMORY` is set to, if it is set to anything known.
pub fn switch(value: &str) -> Option<bool> {
    match value.trim().to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Some(true),
        "0" | "false" | "no" | "off" => Some(false),
        _ => None,
    }
}
