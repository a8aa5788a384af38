//! The commands and patches in the JavaScript that Codex's `exec` tool runs. Nothing is evaluated.

use rustc_hash::FxHashMap;
use tree_sitter::{Node, Parser};

use super::action::{self, Action};

pub(super) fn actions(source: &str) -> Vec<Action> {
    if !source.contains("exec_command") && !source.contains("*** Begin Patch") {
        return Vec::new();
    }
    let mut parser = Parser::new();
    let language = tree_sitter_javascript::LANGUAGE.into();
    parser.set_language(&language).expect("the grammar fits the runtime");
    let Some(tree) = parser.parse(source, None) else { return Vec::new() };
    let (mut found, mut pending) = (Vec::new(), vec![tree.root_node()]);
    let mut constants = FxHashMap::default();
    while let Some(node) = pending.pop() {
        let value = |node: Node| {
            literal(node, source).or_else(|| constants.get(&source[node.byte_range()]).cloned())
        };
        if let Some(text) = literal(node, source) {
            if text.trim_start().starts_with("*** Begin Patch") {
                found.extend(action::patch(&text));
            }
            if let Some(name) = node
                .parent()
                .filter(|it| it.kind() == "variable_declarator")
                .and_then(|it| it.child_by_field_name("name"))
            {
                constants.insert(&source[name.byte_range()], text);
            }
        } else if let Some(script) = member(node, "cmd", source).and_then(value) {
            // A command in a folder that only running would tell is not judged.
            match member(node, "workdir", source).map(value) {
                Some(None) => {}
                Some(Some(folder)) if folder.contains("${") => {}
                folder => {
                    found.push(Action::Run { script, folder: folder.flatten().map(Into::into) })
                }
            }
        } else {
            let first = pending.len();
            pending.extend(node.named_children(&mut node.walk()));
            pending[first..].reverse();
        }
    }
    let runs = found.iter().filter(|it| matches!(it, Action::Run { .. })).count();
    if runs < source.matches("tools.exec_command(").count() {
        found.insert(0, Action::Computed(source.into()));
    }
    found
}

/// The value of `key`, if `node` is an object that has it.
fn member<'a>(node: Node<'a>, key: &str, source: &str) -> Option<Node<'a>> {
    let object = Some(node).filter(|node| node.kind() == "object")?;
    object.named_children(&mut object.walk()).find_map(|pair| {
        // `{ cmd }` is short for `{ cmd: cmd }`.
        let part = |field| pair.child_by_field_name(field).unwrap_or(pair);
        (source[part("key").byte_range()].trim_matches(['"', '\'']) == key).then(|| part("value"))
    })
}

/// The text of a string or template, with each `${…}` as it is written.
fn literal(node: Node, source: &str) -> Option<String> {
    if !["string", "template_string"].contains(&node.kind()) {
        return None;
    }
    let mut text = String::new();
    for part in node.named_children(&mut node.walk()) {
        let written = &source[part.byte_range()];
        match written.strip_prefix('\\').filter(|_| part.kind() == "escape_sequence") {
            Some(letter) => {
                let decoded = serde_json::from_str::<String>(&format!("\"{written}\""));
                text += decoded.as_deref().unwrap_or(letter);
            }
            None => text += written,
        }
    }
    Some(text)
}
