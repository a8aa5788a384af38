//! The rules of editors, whose frontmatter says whether they load always, on a match or by choice.

use std::sync::Arc;

use super::reader::{Reader, defer};
use crate::model::{Cause, Fate, Frontmatter, Load, Pattern, Refusal, Scope};

impl Reader<'_> {
    /// Makes a rule that does not load always wait for one of `patterns`, or else for being picked.
    pub fn hold_back(&self, load: &mut Load, block: Option<&Frontmatter>, patterns: Vec<Pattern>) {
        let description =
            block.and_then(|block| block.field("description")).zip(load.source.as_deref());
        if !patterns.is_empty() {
            load.scope = Some(Arc::new(Scope { base: self.start.into(), patterns }));
            defer(std::slice::from_mut(load), self.start);
        } else if description.is_some_and(|(field, source)| !field.text(source).is_empty()) {
            load.fate = Fate::OnDemand(Vec::new());
        } else {
            let reason = format!(
                "its frontmatter gives {} no pattern or description to go by, so it loads only when you name it in the chat",
                self.agent.title()
            );
            load.fate = Fate::Never(Refusal::new(Cause::Manual, reason));
        }
    }
}

/// The frontmatter of a rule that could arrive.
pub fn frontmatter(load: &Load) -> Option<Frontmatter> {
    crate::parse::frontmatter::parse(load.source.as_deref()?)
}
