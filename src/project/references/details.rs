//! What can be wrong with a path although its file or folder exists: a glob, an anchor, or a link's start.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::{Tree, Walk, join, split};
use crate::files::EntryKind;
use crate::model::{Markup, PathReference, Resolution, Source};
use crate::parse::globs::expand_braces;
use crate::parse::manifests::fits;

/// A glob that takes a look at more entries counts as matched.
const MOST_ENTRIES: usize = 20_000;
const MOST_ALTERNATIVES: usize = 32;

pub struct Details<'a> {
    tree: Tree<'a>,
    anchors: RefCell<FxHashMap<String, Option<FxHashSet<String>>>>,
}

/// A memory file, by its path in the project.
pub struct Linking<'a> {
    pub path: &'a str,
    pub source: &'a Source,
    /// The other paths that agents find it by.
    pub aliases: &'a [String],
}

impl<'a> Details<'a> {
    pub fn new(tree: Tree<'a>) -> Self {
        Self { tree, anchors: RefCell::default() }
    }

    pub fn examine(&self, file: &Linking, path: &mut PathReference) {
        let (mention, found) = (&mut path.mention, &mut path.found);
        if !matches!(found.resolution, Resolution::Exact | Resolution::Suffix) {
            return;
        }
        if mention.at.markup != Markup::Link {
            let pattern = mention.at.written.strip_prefix(&mention.path);
            let pattern = pattern.filter(|it| it.contains('*') && !mention.path.starts_with('/'));
            if pattern
                .is_some_and(|pattern| self.matches_nothing(&mention.path, &found.target, pattern))
            {
                found.resolution = Resolution::Unmatched;
            }
            return;
        }
        let leads_nowhere = |alias: &&String| {
            // From a linked folder, `..` leads to the parent of the real one.
            self.tree.inventory().folder(split(alias).0).is_some()
                && join(split(alias).0, &mention.path)
                    .is_none_or(|it| self.tree.walk(&it) == Walk::Missing)
        };
        let is_relative = mention.path.starts_with("../");
        if let Some(alias) = file.aliases.iter().filter(|_| is_relative).find(leads_nowhere) {
            (found.resolution, found.target) = (Resolution::Aliased, alias.clone());
            return;
        }
        if mention.path.is_empty() {
            found.target = file.path.into();
        }
        if !mention.anchor.is_empty() && self.lacks_anchor(file, &found.target, &mention.anchor) {
            found.resolution = Resolution::NoAnchor;
            mention.at.written = format!("{}#{}", mention.at.written, mention.anchor);
        }
    }

    /// People write `a/*.ts` for files at any depth, and in any folder of that name, so all of those count.
    fn matches_nothing(&self, written: &str, target: &str, pattern: &str) -> bool {
        let name = split(pattern).1;
        // Without a dot, it may as well be a pattern of functions.
        if !name.contains('.') || pattern.contains(['<', '[', '(', ':', '#']) {
            return false;
        }
        let Some(names) = expand_braces(name, &mut { MOST_ALTERNATIVES }) else { return false };
        let is_ignored = |name: &String| {
            self.tree.is_ignored(&format!("{target}/{}", name.replace('*', "a")), false)
        };
        let tail = join("", written).unwrap_or_default();
        let mut folders =
            Vec::from_iter(self.tree.ending_in(&tail).filter(|it| self.tree.is_folder(it)));
        folders.push(target.into());
        let mut seen = 0;
        while let Some(folder) = folders.pop() {
            let Some(folder) = self.tree.inventory().folder(&folder) else { return false };
            for entry in &folder.entries {
                seen += 1;
                let own = entry.name.to_string_lossy();
                if seen > MOST_ENTRIES || names.iter().any(|name| fits(name, &own)) {
                    return false;
                }
                folders
                    .extend((entry.kind == EntryKind::Folder).then(|| folder.relative_of(entry)));
            }
        }
        let is_placeholder = name.contains('{') && !name.contains(',');
        !is_placeholder && !names.iter().any(is_ignored)
    }

    fn lacks_anchor(&self, file: &Linking, target: &str, anchor: &str) -> bool {
        let wanted = letters(&percent_encoding::percent_decode_str(anchor).decode_utf8_lossy());
        let is_line = wanted.trim_matches(|c: char| c == 'l' || c.is_numeric()).is_empty();
        if is_line || wanted == "top" || !target.ends_with(".md") {
            return false;
        }
        let (mut known, workspace) = (self.anchors.borrow_mut(), self.tree.workspace);
        let anchors = known.entry(target.into()).or_insert_with(|| match target == file.path {
            true => Some(anchors(&file.source.text)),
            false => workspace.text(&workspace.root().join(target)).as_deref().map(anchors),
        });
        // A heading that is there twice gets a number.
        let forms = [&wanted, wanted.trim_end_matches(char::is_numeric)];
        anchors
            .as_ref()
            .is_some_and(|all| !all.is_empty() && !forms.iter().any(|it| all.contains(*it)))
    }
}

/// Renderers disagree about the punctuation in an anchor, so only its letters and digits count.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// All that may be an anchor in this Markdown: its headings, and the ids in its HTML.
fn anchors(text: &str) -> FxHashSet<String> {
    let (mut found, mut above) = (FxHashSet::default(), "");
    for line in text.lines().map(|line| line.trim_start_matches(['\u{FEFF}', ' ', '>'])) {
        let is_underline = line.starts_with("==") || line.starts_with("--");
        if let Some(heading) =
            (line.starts_with('#').then_some(line)).or(is_underline.then_some(above))
        {
            let mut title = String::new();
            for event in pulldown_cmark::Parser::new(heading) {
                if let pulldown_cmark::Event::Text(text) | pulldown_cmark::Event::Code(text) = event
                {
                    title.push_str(&text);
                }
            }
            found.insert(letters(&title));
        }
        for mark in ["id=", "name=", "{#"] {
            let values = line.split(mark).skip(1).map(|rest| rest.trim_start_matches(['"', '\'']));
            found.extend(
                values.filter_map(|it| it.split(['"', '\'', '}', '>']).next()).map(letters),
            );
        }
        above = line;
    }
    found
}
