//! The one reader of agents' settings files: their values, the line of each, and their faults.

use std::borrow::Borrow;
use std::path::PathBuf;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use rustc_hash::FxHashMap;
use serde_json::Value;
use toml::de::{DeTable, DeValue};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::files::Workspace;
use crate::model::{Layer, Place, Setting, SettingsFile};
use crate::text::lines::Lines;

const MOST_NAMES: usize = 100;
pub const MOST_ENTRIES: usize = 1_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    StrictJson,
    JsonWithComments,
    /// With trailing commas too.
    Jsonc,
    Toml,
}

/// What an agent demands of a value, as a test and in words.
pub type Type = (fn(&Value) -> bool, &'static str);
pub const TEXT: Type = (Value::is_string, "a string");
pub const TEXTS: Type = (
    |value| value.as_array().is_some_and(|list| list.iter().all(Value::is_string)),
    "a list of strings",
);

/// The offset of each value, by the hash of the names that lead to it.
type Offsets = FxHashMap<u64, usize>;

/// One settings file that exists.
pub struct Settings {
    pub file: SettingsFile,
    pub values: Value,
    offsets: Offsets,
    lines: Lines,
}

impl Settings {
    pub fn read(
        workspace: &Workspace,
        path: PathBuf,
        layer: Layer,
        is_read: bool,
        syntax: Syntax,
    ) -> Option<Self> {
        let text = workspace.text(&path).filter(|text| !text.trim().is_empty())?;
        let (mut offsets, lines) = (Offsets::default(), Lines::of(&text));
        let parsed = match syntax {
            Syntax::Toml => parse_toml(&text, &lines, &mut offsets),
            _ => parse_json(&text, syntax, &mut offsets),
        };
        let file = SettingsFile { path, layer, is_read, void: parsed.as_ref().err().cloned() };
        Some(Self { file, values: parsed.unwrap_or_default(), offsets, lines })
    }

    pub fn top(&self) -> Node<'_> {
        Node { settings: self, value: &self.values, id: 0 }
    }

    /// The value of `key`, which has dots for nesting.
    pub fn get(&self, key: &str) -> Option<Node<'_>> {
        key.split('.').try_fold(self.top(), Node::get)
    }

    /// The line and nature of the fault, if `key` has another type than is demanded.
    pub fn mistyped(&self, &(key, (fits, wanted)): &(&str, Type)) -> Option<(u32, String)> {
        let node = self.get(key).filter(|node| !fits(node.value))?;
        Some((node.place().line, format!("`{key}` is not {wanted}")))
    }
}

/// One value in a settings file.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub settings: &'a Settings,
    pub value: &'a Value,
    id: u64,
}

impl<'a> Node<'a> {
    pub fn get(self, name: &str) -> Option<Self> {
        Some(Self { value: self.value.get(name)?, id: child(self.id, name), ..self })
    }

    pub fn members(self) -> impl Iterator<Item = (&'a str, Self)> {
        let names = self.value.as_object().into_iter().flat_map(|object| object.keys());
        names.filter_map(move |name| Some((name.as_str(), self.get(name)?)))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        let items = self.value.as_array().into_iter().flatten().enumerate();
        items.map(move |(index, value)| Self { value, id: child(self.id, index), ..self })
    }

    pub fn place(self) -> Place {
        let Settings { file, offsets, lines, .. } = self.settings;
        let line = offsets.get(&self.id).map_or(1, |&offset| lines.number_at(offset));
        Place { path: file.path.clone(), line }
    }

    /// The value under the name `key`; of a list that is not empty, each string in it.
    pub fn entries(self, key: &str, is_honoured: bool) -> Vec<Setting> {
        let file = &self.settings.file;
        let entry = |node: Self| Setting {
            path: file.path.clone(),
            line: node.place().line,
            layer: file.layer,
            key: key.into(),
            value: node.value.as_str().map_or_else(|| node.value.to_string(), str::to_owned),
            matcher: None,
            effective: is_honoured && file.is_read && file.void.is_none(),
            matches: None,
        };
        let strings = self.items().filter(|item| item.value.is_string()).take(MOST_ENTRIES);
        if self.items().next().is_some() { strings.map(entry).collect() } else { vec![entry(self)] }
    }
}

/// The value of `key` in the last of `layers` that is read and sets it.
pub fn strongest<'a>(layers: &'a [impl Borrow<Settings>], key: &str) -> Option<Node<'a>> {
    let layers = layers.iter().rev().map(Borrow::<Settings>::borrow);
    layers.filter(|layer| layer.file.is_read).find_map(|layer| layer.get(key))
}

/// The strings of a value that is one string or a list of them.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().take(MOST_NAMES).filter_map(Value::as_str)
}

fn child(parent: u64, name: impl ToString) -> u64 {
    xxh3_64_with_seed(name.to_string().as_bytes(), parent)
}

fn parse_json(text: &str, syntax: Syntax, offsets: &mut Offsets) -> Result<Value, (u32, String)> {
    fn locate(value: &ast::Value, id: u64, start: usize, offsets: &mut Offsets) {
        offsets.insert(id, start);
        for member in value.as_object().iter().flat_map(|object| &object.properties) {
            locate(&member.value, child(id, member.name.as_str()), member.start(), offsets);
        }
        for (index, item) in value.as_array().iter().flat_map(|list| &list.elements).enumerate() {
            locate(item, child(id, index), item.start(), offsets);
        }
    }
    let options = jsonc_parser::ParseOptions {
        allow_trailing_commas: syntax == Syntax::Jsonc,
        ..crate::parse::json::options(true)
    };
    if syntax == Syntax::StrictJson {
        let fault = |error: serde_json::Error| {
            (error.line().max(1) as u32, format!("it is not strict JSON ({error})"))
        };
        if !serde_json::from_str::<Value>(text).map_err(fault)?.is_object() {
            return Err((1, "it is not a JSON object".into()));
        }
    }
    let tree = jsonc_parser::parse_to_ast(text, &<_>::default(), &options).map_err(|error| {
        (error.line_display() as u32, format!("it is not valid JSON ({})", error.kind()))
    })?;
    match tree.value {
        Some(top) => {
            locate(&top, 0, 0, offsets);
            Ok(top.into())
        }
        None if syntax == Syntax::Jsonc => Ok(Value::Null),
        None => Err((1, "it holds only comments".into())),
    }
}

/// The line and nature of a fault in the TOML text that has these `lines`.
pub fn not_toml(error: toml::de::Error, lines: &Lines) -> (u32, String) {
    let line = lines.number_at(error.span().map_or(0, |span| span.start));
    (line, format!("it is not valid TOML ({})", error.message()))
}

fn parse_toml(text: &str, lines: &Lines, offsets: &mut Offsets) -> Result<Value, (u32, String)> {
    fn locate(value: &DeValue, id: u64, start: usize, offsets: &mut Offsets) {
        offsets.insert(id, start);
        for (name, member) in value.as_table().into_iter().flatten() {
            locate(member.get_ref(), child(id, name.get_ref()), name.span().start, offsets);
        }
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            locate(item.get_ref(), child(id, index), item.span().start, offsets);
        }
    }
    let fault = |error| not_toml(error, lines);
    locate(&DeValue::Table(DeTable::parse(text).map_err(fault)?.into_inner()), 0, 0, offsets);
    toml::from_str(text).map_err(fault)
}
