//! Claude Code, as recorded from version 2.1.358.
//!
//! docs/reference/claude-code.md has the outline, and these are the finer points. *Inside* means at or below the
//! start folder. *Config* is `$CLAUDE_CONFIG_DIR`, or else `~/.claude`.
//!
//! - The managed folder is `/etc/claude-code`, `/Library/Application Support/ClaudeCode` or `C:\Program
//!   Files\ClaudeCode`. Only its settings can hold `claudeMd`.
//! - A file loads once, by its real path. The order within a rules folder is the file system's; whyrule goes by
//!   name.
//! - The main checkout around a worktree gives only its `CLAUDE.local.md`, and so does the folder of a bare
//!   repository.
//! - A nested `AGENTS.md` loads unless its folder has a CLAUDE file. It comes only with a read that succeeds, and
//!   of one over 100,000 characters only about 2,000 arrive. `instructionFiles` changes the fallback, in user and
//!   managed settings only.
//! - Closing punctuation after an import is forgiven only after `.md`. A list item is also searched as raw text,
//!   so a code span there can import. A rule that is a link to outside needs approval as an import does, and both
//!   then load only at launch.
//! - `paths` are split at commas, their braces are expanded up to 1,000 results, and one trailing `/**` is cut.
//!   They match in any case. What a scoped rule imports is not scoped with it.
//!
//! # Switches
//!
//! - `CLAUDE_CODE_DISABLE_CLAUDE_MDS`: no instruction file loads. In the `env` of settings: any layer.
//! - `CLAUDE_CODE_SAFE_MODE`, `CLAUDE_CODE_SIMPLE`: the same. In the `env` of settings: not a project's.
//! - `CLAUDE_CODE_DISABLE_ATTACHMENTS`: nothing loads on demand. In the `env` of settings: not a project's.
//! - `CLAUDE_CODE_DISABLE_AUTO_MEMORY`: no auto memory. In the `env` of settings: any layer.
//! - `CLAUDE_CODE_REMOTE`: no auto memory. In the `env` of settings: not recorded.
//! - `CLAUDE_CONFIG_DIR`: moves config. A `~` is not expanded. In the `env` of settings: not a project's.
//!
//! # Auto memory
//!
//! Its folder is `projects/NAME/memory` in config, unless `autoMemoryDirectory` gives an absolute path or one
//! with `~/`. NAME is the path of the main checkout with a `-` for all but letters and digits, so a project that
//! moves leaves its notes behind. Beside `CLAUDE_CONFIG_DIR`, `CLAUDE_CODE_PROJECT_DIR_NAME` sets it.
//!
//! Only `MEMORY.md` loads. whyrule reports a note that it does not lead to, memory under an earlier path
//! (LOAD022), and a link that leads nowhere (LOAD023). It does not list a folder that a project's settings name.
//!
//! # Settings
//!
//! The layers, weakest first: config's `settings.json`; `.claude/settings.json` in the start folder only;
//! `.claude/settings.local.json` there and at the git root; the managed settings and their drop-ins. A file that
//! is not strict JSON, or gives a known key the wrong type, is void as a whole. So is one with a malformed
//! `PreToolUse` or `PermissionRequest` hook; a malformed hook of another event does no such harm.
//!
//! `claudeMdExcludes` holds ordinary globs over absolute paths, and spares managed files and auto memory. A
//! `Read` deny rule stops the project's files, but not the user's or the managed ones.
//!
//! # Known differences
//!
//! In these corners the real CLI was seen to differ from whyrule:
//!
//! - Markdown: `<!-->` as a comment, `<?` in mid-paragraph, a fence closed by mixed marks, and text after a list
//!   item's unclosed fence.
//! - YAML: merge keys, control characters, a value that starts with a comma, and `!name` in a bracketed list.
//! - Patterns: a class that is empty, holds a slash or has a backward range; in excludes, `!(a)`, `{a}` and
//!   `{1..3}`.
//!
//! # Where its documentation suggests otherwise
//!
//! These cases settle it: `agents-md/fallback`, `discovery/worktree-inside-main`, `size/on-demand-cut`,
//! `symlinks/rule-outside`, `imports/opening-punctuation`, `imports/list-item-raw-text`,
//! `imports/extensions-skipped`, `comments/in-containers`, `globs/no-slash-any-depth`, `paths/unquoted-star-item`
//! and `memory/character-cut`.

mod auto_memory;
mod body;
mod filters;
mod follow;
mod for_delivery;
mod imports;
mod launch;
mod near_misses;
mod on_demand;
mod places;
mod session;
mod setting_types;
mod settings;
mod situations;
mod skill_listing;
mod skills;
mod survey;

use std::path::{Path, PathBuf};

pub use for_delivery::ClaudeRules;
pub use imports::reads_as_path;
use rustc_hash::FxHashSet;
use session::Session;
pub use situations::{BUILT_IN as SUBAGENTS, FILES_AFTER_COMPACTION};
pub use skill_listing::BUILT_IN as SKILLS;

use super::reader::Reader;
use super::sent::{Context, Sent, Situation};
use crate::files::Workspace;
use crate::model::{Arrival, Cause, Load, Role, Survey};
use crate::parse::claude_markdown::is_space;

/// The files that Claude Code may not read, whose text whyrule must not offer in its stead.
pub struct Denials(filters::Filters);

impl Denials {
    pub fn new(workspace: &Workspace, start: &Path) -> Self {
        Self(Session::new(workspace, start).filters)
    }

    pub fn covers(&self, path: &Path) -> bool {
        self.0.denial(path).is_some()
    }
}

pub fn context(reader: Reader, reads: &[PathBuf]) -> Context {
    let session = Session::new(reader.workspace, reader.start);
    let launch = session.launch();
    let mut sent = FxHashSet::default();
    let mut send = |loads: &[Load], arrival| -> Vec<Sent> {
        let due = loads.iter().filter(|load| load.arrival() == arrival);
        let new = due.filter(|load| sent.insert(load.found_as.clone()));
        new.map(|load| Sent::of(load, sent_text(load))).collect()
    };
    let at_launch = send(&launch.loads, Arrival::Launch);
    let later = reads.iter().flat_map(|file| send(&session.read(file, &launch), Arrival::OnDemand));
    Context { launch: at_launch, on_demand: later.collect(), ..Context::default() }
}

pub fn survey(reader: Reader) -> Survey {
    Session::new(reader.workspace, reader.start).survey()
}

pub fn skills(reader: Reader) -> Vec<Load> {
    Session::new(reader.workspace, reader.start).all_skills()
}

pub fn situate(reader: Reader, context: &mut Context, situation: &Situation) {
    Session::new(reader.workspace, reader.start).situate(context, situation);
}

fn sent_text(load: &Load) -> String {
    let mut text = load.surviving_text();
    if load.losses.iter().any(|loss| loss.cause == Cause::Comment) {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    match (load.role, load.arrival()) {
        (Role::AutoMemory, _) => format!("> {}", text.trim_matches(is_space).replace('\n', "\n> ")),
        (_, Arrival::Launch) => text.trim_matches(is_space).to_owned(),
        _ => text,
    }
}
