//! Which reads Gemini CLI refuses, and how much room a tool's result leaves for instructions.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::session::Session;
use crate::files::git::Checkout;
use crate::text::lines::utf16_offset;

/// A longer result is cut, and ends in a notice that says so.
pub const LARGEST_RESULT: usize = 64 * 1024;
pub const CUT_NOTICE: usize = 196;
const LARGEST_READ: u64 = 20 * 1024 * 1024;
const MOST_LINES: usize = 2_000;
const LONGEST_LINE: usize = 2_000;
/// The bytes of the notes that a shortened line, a shortened file and a binary file get.
const LINE_NOTE: usize = 15;
const FILE_NOTE: usize = 330;
const BINARY_NOTE: usize = 50;
const MOST_IGNORE_LINES: usize = 5_000;
const ENV_TEMPLATES: [&str; 4] = [".env.example", ".env.sample", ".env.template", ".env.dist"];

impl Session<'_> {
    /// The start folder or included folder that lets the model read the real `path`.
    pub(super) fn readable_under(&self, path: &Path, is_folder: bool) -> Option<&Path> {
        let holders = self.choices.folders.iter().filter(|folder| path.starts_with(folder));
        let folder = holders.max_by_key(|folder| folder.as_os_str().len())?;
        let is_blocked = path.strip_prefix(folder).ok()?.iter().any(|name| {
            let name = name.to_string_lossy().to_lowercase();
            [".git", ".env", "node_modules"].contains(&&*name)
                || (name.starts_with(".env.") && !ENV_TEMPLATES.contains(&&*name))
        });
        (!is_blocked && !self.is_ignored(path, is_folder)).then_some(folder)
    }

    /// Whether an ignore file at or below the start folder covers `path` or a folder above it.
    pub(super) fn is_ignored(&self, path: &Path, is_folder: bool) -> bool {
        let (workspace, start) = (self.reader.workspace, self.reader.start);
        let Ok(inside) = path.strip_prefix(start) else { return false };
        let uses_git = self.choices.respects("respectGitIgnore")
            && Checkout::around(workspace, start).is_some();
        let uses_own = self.choices.respects("respectGeminiIgnore");
        let own = uses_own.then(|| self.ignore_file(start, ".geminiignore"));
        let mut chain =
            Vec::from_iter(uses_git.then(|| self.ignore_file(start, ".git/info/exclude")));
        let mut level = start.to_owned();
        inside.iter().any(|name| {
            chain.extend(uses_git.then(|| self.ignore_file(&level, ".gitignore")));
            level.push(name);
            let mut verdicts = own
                .iter()
                .chain(chain.iter().rev())
                .map(|rules| rules.matched(&level, is_folder || level != path));
            verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
        })
    }

    fn ignore_file(&self, folder: &Path, name: &str) -> Rc<Gitignore> {
        let compile = |path: &PathBuf| {
            let mut builder = GitignoreBuilder::new(folder);
            // Unlike git, Gemini CLI pays no heed to case.
            let _ = builder.case_insensitive(true);
            let text = self.reader.workspace.text(path).unwrap_or_default();
            for line in text.lines().take(MOST_IGNORE_LINES) {
                // A pattern that cannot be read matches nothing.
                let _ = builder.add_line(None, line);
            }
            Rc::new(builder.build().unwrap_or_else(|_| Gitignore::empty()))
        };
        self.ignore_files.borrow_mut().entry(folder.join(name)).or_insert_with_key(compile).clone()
    }

    /// How many bytes of a tool's result the file at `path` takes; `None` if it cannot be read.
    pub(super) fn shown_size(&self, path: &Path) -> Option<usize> {
        let text = self.reader.workspace.text_up_to(path, LARGEST_READ)?;
        if text.contains('\0') {
            return Some(BINARY_NOTE);
        }
        let (mut size, mut is_shortened) = (0, text.split('\n').nth(MOST_LINES).is_some());
        for line in text.split('\n').take(MOST_LINES).map(|line| line.trim_suffix('\r')) {
            let end = utf16_offset(line, LONGEST_LINE);
            is_shortened |= end.is_some();
            size += end.map_or(line.len(), |end| end + LINE_NOTE) + 1;
        }
        Some(size - 1 + if is_shortened { FILE_NOTE } else { 0 })
    }
}
