//! The types that Claude Code demands of its settings. One wrong type voids a whole file.

use serde_json::Value;

#[derive(Clone, Copy)]
enum Type {
    Text,
    Switch,
    Count,
    Object,
    List,
    Texts,
    Mode,
    Command,
}

/// Each was seen to void the file when given another type.
const KEYS: &[(&str, Type)] = &[
    ("/alwaysThinkingEnabled", Type::Switch),
    ("/autoMemoryDirectory", Type::Text),
    ("/autoMemoryEnabled", Type::Switch),
    ("/claudeMd", Type::Text),
    ("/claudeMdExcludes", Type::Texts),
    ("/cleanupPeriodDays", Type::Count),
    ("/disableAllHooks", Type::Switch),
    ("/enableAllProjectMcpServers", Type::Switch),
    ("/enabledPlugins", Type::Object),
    ("/env", Type::Object),
    ("/includeCoAuthoredBy", Type::Switch),
    ("/language", Type::Text),
    ("/model", Type::Text),
    ("/outputStyle", Type::Text),
    ("/permissions", Type::Object),
    ("/permissions/additionalDirectories", Type::Texts),
    ("/permissions/allow", Type::List),
    ("/permissions/ask", Type::List),
    ("/permissions/defaultMode", Type::Mode),
    ("/permissions/deny", Type::List),
    ("/pluginConfigs", Type::Object),
    ("/sandbox", Type::Object),
    ("/statusLine", Type::Command),
];
const MODES: [&str; 7] =
    ["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"];

/// The JSON pointer of each known key whose value has the wrong type, and what it should be.
pub fn mistyped(settings: &Value) -> Vec<(&'static str, &'static str)> {
    let faults = KEYS.iter().filter_map(|&(pointer, wanted)| {
        let value = settings.pointer(pointer)?;
        let (is_right, name) = match wanted {
            Type::Text => (value.is_string(), "a string"),
            Type::Switch => (value.is_boolean(), "true or false"),
            Type::Count => (
                value.as_f64().is_some_and(|n| n >= 1.0 && n.fract() == 0.0),
                "a positive whole number",
            ),
            Type::Command => (value["type"].is_string(), "an object with a `type`"),
            Type::Mode => (MODES.iter().any(|mode| value == mode), "a known permission mode"),
            Type::Object => (value.is_object(), "an object"),
            Type::List => (value.is_array(), "a list"),
            Type::Texts => (
                value.as_array().is_some_and(|list| list.iter().all(Value::is_string)),
                "a list of strings",
            ),
        };
        (!is_right).then_some((pointer, name))
    });
    faults.collect()
}
