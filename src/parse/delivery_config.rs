//! The `[deliver]` table, in a project's `.whyrule.toml` or the user's `config.toml`.

use serde::Deserialize;

use crate::model::DeliveryMode;

/// The table as written.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct DeliverTable {
    /// When rules are handed over.
    pub mode: Option<DeliveryMode>,
    /// Whether a first write waits for the rules that apply to it.
    pub hold_writes: Option<bool>,
    /// Whether Cursor's rules are handed over.
    pub cursor: Option<bool>,
    /// Whether Copilot's instructions are handed over.
    pub copilot: Option<bool>,
    /// Further folders of rules.
    pub folders: Vec<String>,
}

/// Reads the table alone, so that a slip elsewhere in the file does not change what is delivered.
pub fn parse(text: &str) -> Result<DeliverTable, (u32, String)> {
    #[derive(Deserialize)]
    struct File {
        #[serde(default)]
        deliver: DeliverTable,
    }
    super::config::parse_as::<File>(text).map(|file| file.deliver)
}
