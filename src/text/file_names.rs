//! What a file's name says about it.

use std::path::Path;

use super::word_list::is_among;

/// The extension of the last name in `path`, as Node.js sees it: a leading dot starts none.
pub fn extension(path: &str) -> Option<&str> {
    let name = path.rsplit('/').next()?;
    name.rfind('.').filter(|&dot| dot > 0 && name != "..").map(|dot| &name[dot + 1..])
}

/// Whether `path` has the extension of a document.
pub fn is_document(path: &str) -> bool {
    let known = "md mdx mdc markdown txt rst adoc";
    extension(path).is_some_and(|found| is_among(&found.to_ascii_lowercase(), known))
}

/// Whether an imported file holds prose, and not code or data: a document, or one like `.cursorrules`.
pub fn is_prose(path: &str) -> bool {
    is_document(path) || extension(path).is_none()
}

/// Whether `path` has one of the two extensions that agents look for, in the case that they need.
pub fn is_md_or_mdc(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md" || extension == "mdc")
}
