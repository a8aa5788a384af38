//! Reads frontmatter YAML as leniently as agents do: repeated keys and unknown tags pass.

use std::fmt;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess, VariantAccess,
    Visitor,
};

use crate::model::YamlError;

const MOST_BYTES: usize = 64 * 1024;
/// The YAML scanner's time grows with the square of the nesting.
const MOST_NESTING: usize = 64;
/// Aliases can repeat a string far beyond the size of the input.
const MOST_STRING_BYTES: usize = 4 * MOST_BYTES;

/// Each top-level key with the strings of its value, flattened.
pub type Entries = Vec<(String, Vec<String>)>;

/// Parses `text` as a mapping. The line of an error counts from its start.
pub fn mapping(text: &str) -> Result<Entries, YamlError> {
    refuse_huge(text)?;
    let mut lines = (1..).zip(text.lines());
    if let Some(error) = lines.find_map(|(number, line)| Some(fault(number, strict_fault(line)?))) {
        return Err(error);
    }
    let text = text.replace("-\t", "- ");
    serde_yaml::Deserializer::from_str(&text).deserialize_map(Mapping).map_err(parser_fault)
}

/// Parses `text` strictly. Anything but a mapping counts as an empty one.
pub fn strict_mapping(text: &str) -> Result<serde_yaml::Mapping, YamlError> {
    refuse_huge(text)?;
    match serde_yaml::from_str(text).map_err(parser_fault)? {
        serde_yaml::Value::Mapping(keys) => Ok(keys),
        _ => Ok(serde_yaml::Mapping::new()),
    }
}

fn fault(line: u32, message: &str) -> YamlError {
    YamlError { line, message: message.into(), unquoted: None }
}

fn parser_fault(error: serde_yaml::Error) -> YamlError {
    let line = error.location().map_or(1, |location| location.line() as u32);
    fault(line, error.to_string().split(" at line ").next().unwrap_or_default())
}

/// What Claude Code's parser refuses on this line, although the one used here lets it pass.
fn strict_fault(line: &str) -> Option<&'static str> {
    let value =
        line.trim_start().strip_prefix("- ").or(line.split_once(": ").map(|(_, value)| value));
    let is_at_margin = line.starts_with(|c: char| !c.is_whitespace() && !"-#]}.".contains(c));
    if value.is_some_and(|value| value.trim_start().starts_with("!*")) {
        Some("a value that starts with `!` needs quotes")
    } else if line.starts_with('\t') && !line.trim().is_empty() {
        Some("a tab cannot indent")
    } else {
        (is_at_margin && !line.contains(':')).then_some("this line is no key, and is not indented")
    }
}

/// `text` as Claude Code rewrites it when the first attempt to parse it fails.
pub fn repaired(text: &str) -> String {
    text.split('\n').map(repaired_line).collect::<Vec<_>>().join("\n")
}

/// The line and text of the first list item that lacks quotes, if quoting all such items mends `text`.
pub fn unquoted_value(text: &str) -> Option<(u32, &str)> {
    fn bare_item(line: &str) -> Option<&str> {
        let item = line.trim().strip_prefix("- ")?.split(" #").next()?.trim();
        let is_bare =
            item.starts_with(['*', '{', '[', '@', '%', '!']) && !item.contains(['"', '\\', ' ']);
        is_bare.then_some(item)
    }
    let quoted = text.lines().map(|line| {
        bare_item(line)
            .map_or(line.to_owned(), |item| line.replacen(item, &format!("\"{item}\""), 1))
    });
    mapping(&repaired(&quoted.collect::<Vec<_>>().join("\n"))).ok()?;
    (1..).zip(text.lines()).find_map(|(number, line)| Some((number, bare_item(line)?)))
}

fn repaired_line(line: &str) -> String {
    let line = line.trim_suffix('\r');
    let unindented = line.trim_start_matches('\t');
    if unindented.len() < line.len() {
        return "  ".repeat(line.len() - unindented.len()) + unindented;
    }
    let is_key =
        |key: &str| key.bytes().all(|b| b.is_ascii_alphabetic() || matches!(b, b'_' | b'-'));
    let (key, value) = line.split_once(':').unwrap_or_default();
    if is_key(key) && value.starts_with([' ', '\t']) && needs_quotes(value.trim()) {
        return format!("{key}: '{}'", value.trim().replace('\'', "''"));
    }
    line.to_owned()
}

fn needs_quotes(value: &str) -> bool {
    let bare = value.split(" #").next().unwrap_or(value).trim_end();
    let is_quoted = |value: &str| {
        ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote))
    };
    let is_list =
        || bare.starts_with('[') && bare.ends_with(']') && mapping(&format!("k: {value}")).is_ok();
    let is_special = value.contains(": ") || value.contains(|c| "{}[]*&#!|>%@`".contains(c));
    is_special && !is_quoted(value) && !is_quoted(bare) && !is_list()
}

fn refuse_huge(text: &str) -> Result<(), YamlError> {
    let mut depth = 0_usize;
    let is_small = text.len() <= MOST_BYTES
        && text.bytes().all(|byte| {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth <= MOST_NESTING
        });
    is_small.ok_or_else(|| fault(1, "it is too large or too deeply nested"))
}

struct Mapping;

impl<'de> Visitor<'de> for Mapping {
    type Value = Entries;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("keys with values")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entries, A::Error> {
        let (mut entries, mut room) = (Vec::new(), MOST_STRING_BYTES);
        while let Some(key) = map.next_key::<serde_yaml::Value>()? {
            let mut strings = Vec::new();
            map.next_value_seed(Strings { strings: &mut strings, room: &mut room })?;
            entries.extend(key.as_str().map(|key| (key.to_owned(), strings)));
        }
        Ok(entries)
    }
}

/// Gathers the strings of a value and of the lists in it, and passes over everything else.
struct Strings<'a> {
    strings: &'a mut Vec<String>,
    room: &'a mut usize,
}

impl<'de> DeserializeSeed<'de> for Strings<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! pass_over {
    ($($method:ident($($scalar:ty)?)),*) => {
        $(fn $method<E>(self $(, _: $scalar)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for Strings<'_> {
    type Value = ();

    pass_over!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64));
    pass_over!(visit_i128(i128), visit_u128(u128));

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        if let Some(room) = self.room.checked_sub(text.len() + 1) {
            *self.room = room;
            self.strings.push(text.to_owned());
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Strings { strings: self.strings, room: self.room })?.is_some()
        {
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        IgnoredAny.visit_map(map).map(drop)
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        tagged.variant::<IgnoredAny>()?.1.newtype_variant_seed(self)
    }
}
