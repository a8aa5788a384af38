//! opencode's configuration files, and the variables that switch parts of it off.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::agents::reader::Reader;
use crate::agents::settings::{Settings, Syntax, TEXTS};
use crate::model::{Layer, Refusal};

pub const INSTRUCTIONS: &str = "instructions";
pub const NO_PROJECT: &str = "OPENCODE_DISABLE_PROJECT_CONFIG";
pub const NO_CLAUDE: &str = "OPENCODE_DISABLE_CLAUDE_CODE";
pub const NO_CLAUDE_FILES: &str = "OPENCODE_DISABLE_CLAUDE_CODE_PROMPT";
const FILES: [&str; 2] = ["opencode.json", "opencode.jsonc"];

/// One run of opencode.
pub struct Config<'a> {
    pub reader: Reader<'a>,
    /// From the start folder up to the git root; without one, to the top of the file system.
    pub folders: Vec<&'a Path>,
    /// Weakest first.
    pub layers: Vec<Settings>,
    /// How many of the first layers lie in the user's folder. Of those, a later list replaces an earlier.
    pub personal: usize,
}

impl<'a> Config<'a> {
    pub fn read(reader: Reader<'a>) -> Self {
        let (workspace, start) = (reader.workspace, reader.start);
        let steps = start.ancestors().position(|it| workspace.is_repository(it));
        let folders = Vec::from_iter(start.ancestors().take(steps.map_or(usize::MAX, |n| n + 1)));
        let mut config = Self { reader, folders: folders.clone(), layers: Vec::new(), personal: 0 };
        let both = |folder: PathBuf| FILES.map(|name| folder.join(name));
        if let Some(home) = reader.usual_opencode_home() {
            config.add([home.join("config.json")].into_iter().chain(both(home)), Layer::User);
        }
        config.personal = config.layers.len();
        config.add(workspace.variable("OPENCODE_CONFIG").map(|it| start.join(it)), Layer::User);
        config.add(folders.iter().rev().flat_map(|folder| both(folder.into())), Layer::Project);
        let own = folders.iter().filter(|folder| Some(**folder) != workspace.home());
        config.add(own.flat_map(|folder| both(folder.join(".opencode"))), Layer::Project);
        let others = workspace.home().map(|home| home.join(".opencode")).into_iter();
        config.add(
            others.chain(reader.home_variable().and(reader.home())).flat_map(both),
            Layer::User,
        );
        config
    }

    fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>, layer: Layer) {
        let is_read = layer == Layer::User || self.switch(&[NO_PROJECT]).is_none();
        for path in paths {
            if !self.layers.iter().any(|known| known.file.path == path)
                && let Some(mut new) =
                    Settings::read(self.reader.workspace, path, layer, is_read, Syntax::Jsonc)
            {
                if let Some(fault) = new.mistyped(&(INSTRUCTIONS, TEXTS)) {
                    (new.file.void, new.values) = (Some(fault), Value::Null);
                }
                self.layers.push(new);
            }
        }
    }

    /// The highest folder that it searches.
    pub fn top(&self) -> &'a Path {
        self.folders.last().unwrap_or(&self.reader.start)
    }

    /// The first of the `variables` that is on, as what turns a file off.
    pub fn switch(&self, variables: &[&str]) -> Option<Refusal> {
        let is_on = |value: &str| value == "1" || value.eq_ignore_ascii_case("true");
        let name =
            variables.iter().find(|it| self.reader.workspace.variable(it).is_some_and(is_on))?;
        Some(Refusal::by_variable(name, "such files"))
    }
}
