//! What is remembered of one conversation between hooks. It holds paths and hashes, and no rule's text.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::mem::take;
use std::path::{Path, PathBuf};
use std::time::Duration;

use memchr::memmem;
use serde::{Deserialize, Serialize};

use crate::model::{Delivered, Deliveries, Handover};
use crate::store::disk::now;

/// Claude Code reports a file that it has loaded well within this time.
const CONFIRMED_WITHIN: Duration = Duration::from_secs(2);
const MOST_NEW_TRANSCRIPT: u64 = 64 * 1024 * 1024;

#[derive(Debug, Serialize, Deserialize)]
pub struct Conversation {
    pub deliveries: Deliveries,
    /// The files whose write was held back, and whether it has been tried again.
    pub held: BTreeMap<u64, bool>,
    /// How much of the transcript has been searched for a compaction.
    pub transcript_read: u64,
    pub context: Context,
    /// The main agent's side, while subagents work under its id.
    delegator: Option<Delegator>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Delegator {
    context: Context,
    rules: Vec<Delivered>,
    subagents: usize,
}

/// What the model has in its context. A compaction empties it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Context {
    /// The rules that need no further look, by id.
    pub settled: BTreeSet<u64>,
    /// The texts that it has whole, from whyrule or from the agent itself.
    pub known: BTreeSet<u64>,
    /// The texts that it has the start of, each with its place in `Deliveries::rules`.
    pub begun: BTreeMap<u64, usize>,
    /// The files that the agent has reported loading.
    pub loaded: BTreeSet<u64>,
    /// The texts that the agent is expected to report, and since when.
    presumed: BTreeMap<u64, u64>,
    /// The rules that went with a held write in this turn, and that the model is yet to read.
    pub unread: BTreeSet<u64>,
    /// The files whose rules did not all fit.
    pub owed_for: Vec<PathBuf>,
    /// Whether the whole project's rules have gone, in the mode that sends them.
    pub has_all: bool,
}

impl Conversation {
    pub fn new(deliveries: Deliveries) -> Self {
        let (held, transcript_read, context, delegator) = Default::default();
        Self { deliveries, held, transcript_read, context, delegator }
    }

    /// Starts afresh, except that a write which is held back still passes when it is tried again.
    pub fn forget(&mut self) {
        self.context = Context::default();
        self.deliveries.rules.clear();
        self.held.retain(|_, was_retried| !*was_retried);
        self.delegator = None;
    }

    /// Goes on with an empty context for a subagent, and keeps the main agent's for later.
    pub fn delegate(&mut self) {
        let (context, rules) = (take(&mut self.context), take(&mut self.deliveries.rules));
        self.delegator.get_or_insert(Delegator { context, rules, subagents: 0 }).subagents += 1;
    }

    /// Notes that some subagents have ended. After the last, the context is the main agent's again.
    pub fn end_subagents(&mut self, count: usize) {
        let are_all_done = |main: &mut Delegator| {
            main.subagents = main.subagents.saturating_sub(count);
            main.subagents == 0
        };
        if let Some(main) = self.delegator.take_if(are_all_done) {
            (self.context, self.deliveries.rules) = (main.context, main.rules);
        }
    }

    /// How many bytes of rules it has been sent.
    pub fn bytes_sent(&self) -> usize {
        self.deliveries.rules.iter().map(|rule| rule.bytes).sum()
    }

    /// How many bytes of the text called `key` it has been sent.
    pub fn progress(&self, key: u64) -> usize {
        let rule = self.context.begun.get(&key).and_then(|&at| self.deliveries.rules.get(at));
        rule.map_or(0, |rule| rule.bytes)
    }

    /// Notes that the text called `key` has gone as far as `delivered` says.
    pub fn note(&mut self, key: u64, delivered: Delivered) {
        let rules = &mut self.deliveries.rules;
        let begun = self.context.begun.remove(&key).filter(|&at| at < rules.len());
        if delivered.complete || delivered.how == Handover::Named {
            self.context.known.insert(key);
        } else {
            self.context.begun.insert(key, begun.unwrap_or(rules.len()));
        }
        match begun {
            Some(at) => {
                (rules[at].bytes, rules[at].complete) = (delivered.bytes, delivered.complete)
            }
            None => rules.push(delivered),
        }
    }

    /// Forgets if Gemini CLI's transcript shows that turns have left the history since the last look.
    /// Its own event for that comes before every request, whether it compresses or not.
    pub fn follow_transcript(&mut self, path: &Path) {
        let Some(mut file) = path.is_file().then(|| File::open(path).ok()).flatten() else {
            return;
        };
        let length = file.metadata().map_or(0, |metadata| metadata.len());
        let from = if self.transcript_read > length { 0 } else { self.transcript_read };
        let from = from.max(length.saturating_sub(MOST_NEW_TRANSCRIPT));
        let mut added = Vec::new();
        let sought = file.seek(SeekFrom::Start(from));
        if sought.and_then(|_| file.take(length - from).read_to_end(&mut added)).is_err() {
            return;
        }
        let whole_lines = memchr::memrchr(b'\n', &added).map_or(0, |end| end + 1);
        self.transcript_read = from + whole_lines as u64;
        let drops_turns = |line: &[u8]| {
            line.starts_with(br#"{"$rewindTo""#)
                || (line.starts_with(br#"{"$patch""#)
                    && memmem::find(line, br#""removeIds":["#).is_some())
        };
        if added[..whole_lines].split(|&byte| byte == b'\n').any(drops_turns) {
            self.forget();
        }
    }
}

impl Context {
    /// Expects the agent to load the text called `key` by itself.
    pub fn presume(&mut self, key: u64) {
        self.presumed.entry(key).or_insert(now().as_millis() as u64);
    }

    /// Whether the agent's word that it has loaded the text may still be on its way.
    pub fn is_presumed(&self, key: u64) -> bool {
        let age = |&since| now().abs_diff(Duration::from_millis(since));
        self.presumed.get(&key).is_some_and(|since| age(since) < CONFIRMED_WITHIN)
    }
}
