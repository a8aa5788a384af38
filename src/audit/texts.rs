//! What each text of instructions requires. Versions of a file share most of their sections, and each
//! section is read once.

use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use crate::model::Source;
use crate::parse;
use crate::parse::requirement::Requirement;
use crate::parse::wording;
use crate::text::squeeze;

/// A text, and what it requires.
#[derive(Debug, Default)]
pub struct Text {
    pub squeezed: String,
    pub requires: FxHashSet<Requirement>,
}

#[derive(Default)]
pub struct Texts {
    whole: Memo<Text>,
    sections: Memo<Vec<Requirement>>,
}

#[derive(Default)]
struct Memo<T>(Mutex<FxHashMap<u64, Arc<T>>>);

impl<T> Memo<T> {
    fn get(&self, text: &str, make: impl FnOnce() -> T) -> Arc<T> {
        let (key, known) =
            (xxh3_64(text.as_bytes()), || self.0.lock().expect("nothing panics under the lock"));
        if let Some(value) = known().get(&key) {
            return Arc::clone(value);
        }
        let value = Arc::new(make());
        Arc::clone(known().entry(key).or_insert(value))
    }
}

impl Texts {
    pub fn read(&self, text: &str) -> Arc<Text> {
        self.whole.get(text, || {
            let mut requires = FxHashSet::default();
            for section in sections(text) {
                let read = || {
                    let stated =
                        wording::checks(&parse::document(&Source::from_text(&section), &[]));
                    stated.into_iter().flat_map(|it| it.check.requires).collect()
                };
                requires.extend(self.sections.get(&section, read).iter().cloned());
            }
            Text { squeezed: squeeze(text), requires }
        })
    }
}

/// `text` split at its headings, each part with the headings that stand above it.
fn sections(text: &str) -> Vec<String> {
    let (mut all, mut above) = (vec![String::new()], Vec::<(usize, &str)>::new());
    let mut fence = None;
    for line in text.split_inclusive('\n') {
        let start = line.trim_start();
        let mark = start.chars().next().filter(|first| "`~".contains(*first));
        let marks =
            &start[..mark.map_or(0, |mark| start.len() - start.trim_start_matches(mark).len())];
        let level = line.len() - line.trim_start_matches('#').len();
        match fence {
            None if marks.len() > 2 => fence = Some(marks),
            Some(open) if marks.starts_with(open) && start.trim_end() == marks => fence = None,
            None if level > 0 && level < 7 && line[level..].starts_with(' ') => {
                above.retain(|(higher, _)| *higher < level);
                all.push(above.iter().map(|it| it.1).collect());
                above.push((level, line));
            }
            _ => {}
        }
        all.last_mut().into_iter().for_each(|last| last.push_str(line));
    }
    all
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_section_keeps_its_headings_and_its_fences() {
        let sections = super::sections("# A\n## B\n```\n# c\n```\n## D\ne");
        assert_eq!(sections, ["", "# A\n", "# A\n## B\n```\n# c\n```\n", "# A\n## D\ne"]);
    }
}
