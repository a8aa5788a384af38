//! What each agent loads. A module here says when each file arrives and why text is lost; it never
//! says whether that is bad.

mod claude;
mod codex;
mod copilot;
mod copilot_cli;
mod cursor;
mod failed_imports;
mod file_names;
mod gemini;
mod homes;
mod load_set;
mod near_keys;
mod near_names;
mod opencode;
mod pi;
mod reader;
mod rule_files;
mod sent;
mod settings;
mod skill_files;
mod skill_search;
mod skills;
mod surveys;

pub use claude::{ClaudeRules, Denials, FILES_AFTER_COMPACTION, SUBAGENTS as CLAUDE_SUBAGENTS};
pub use codex::distrusts as codex_distrusts;
pub use file_names::{files_under, holds_memory, is_instruction_path};
pub use homes::home_folder;
pub use rule_files::RuleFormat;
pub use sent::{Context, Sent, Situation};
pub use skills::is_built_in;
pub use surveys::{context, context_in, survey, surveys, unread};
