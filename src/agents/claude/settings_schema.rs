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
}

/// Each was seen to void the file when given another type.
const KEYS: &[(&str, Type)] = &[
    ("/claudeMdExcludes", Type::Texts),
    ("/claudeMd", Type::Text),
    ("/model", Type::Text),
    ("/autoMemoryEnabled", Type::Switch),
    ("/cleanupPeriodDays", Type::Count),
    ("/permissions", Type::Object),
    ("/permissions/deny", Type::List),
];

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
