//! An index of what coding agents are told: what reaches the model, what silently does not, and why.
//!
//! [`Whyrule`] is the entry point. Its methods return plain data and print nothing. What a call could not
//! read or finish is in the `problems` of its result.
//!
//! ```
//! use whyrule::{CheckOptions, Environment, View, Whyrule, WhyOptions};
//!
//! # let home = tempfile::tempdir()?;
//! # let project = tempfile::tempdir()?;
//! std::fs::write(project.path().join("CLAUDE.md"), "<!-- Always use pnpm. -->\nSee @style.md\n")?;
//! let whyrule = Whyrule::new(Environment::isolated(home.path()));
//! let view = View::of(project.path());
//!
//! let report = whyrule.check(&view, &CheckOptions::default())?;
//! assert!(report.findings.iter().any(|finding| finding.rule == "IMPORT001"));
//!
//! let answer = whyrule.why("alwys use pnpm", &view, &WhyOptions::default())?;
//! assert_eq!(answer.matches[0].arrival, whyrule::Arrival::Never);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Environment::current`] uses your home folder and your store, and [`Environment::isolated`] touches neither.
//! [`Whyrule::open`] keeps a project in memory, to check it again after each [`Change`]. `examples/library.rs` is
//! a whole program.
//!
//! # Errors and problems
//!
//! An [`Error`] means that the call could not do its job. A [`Problem`] is something that it could not read or
//! finish, and the rest of the result holds. Each result has the problems of its own call, so threads can share
//! one [`Whyrule`]. They are not serialised. A method whose value has no room for them returns [`WithProblems`].
//!
//! # Types that grow
//!
//! Results and most enums are `#[non_exhaustive]`: end a pattern with `..`, and a `match` with `_`. Options gain
//! fields too: build them with `..Default::default()`, and a [`View`] with `..View::of(folder)`.
//!
//! # Methods that write
//!
//! `fixes`, `remix`, `sharing` and `installation` only plan. [`FileFix::apply`], [`Remix::write`],
//! [`Sharing::write`] and [`Installation::install`] carry the plan out. `write_baseline`, `lay_out`, `enforce` and
//! `remove_guards` write at once.

#![warn(missing_docs)]

mod agents;
mod audit;
mod check;
#[doc(hidden)]
pub mod cli;
mod context;
mod conversations;
mod deliver;
mod diff;
mod enforce;
mod files;
mod fleet;
mod history;
#[doc(hidden)]
pub mod hook;
mod index;
mod install;
mod job;
#[doc(hidden)]
pub mod lsp;
#[doc(hidden)]
pub mod mcp;
mod model;
mod parse;
mod privacy;
mod project;
mod report;
mod search;
mod store;
mod text;
mod why;

pub use agents::{Context, Sent, Situation};
pub use audit::{Audit, AuditOptions, AuditedInstruction, Break, Standing, Tally, UnusedSkill};
pub use check::rules::{Example, ExampleFile, Rule};
pub use check::{
    AgentArrival, Baseline, Catalogue, CheckOptions, CommandOptions, CommandStatus, FileFix,
    Launch, ListedCommand, ListedFile, ListedSkill, OpenProject, Report, RuleMode, Summary,
};
pub use diff::{AgentDiff, Diff, DiffOptions, Effect, InstructionChange};
pub use enforce::{DryRun, Enforced, Guard, Refused};
pub use files::Environment;
pub use fleet::{
    AgentCheck, ClassCounts, Contradiction, Drift, DriftReport, DriftVersion, Lack, Layout,
    LeftOut, Peers, Picks, Profile, ProfiledRule, Remix, RemixedRule, Starter,
};
pub use history::team::Shared;
pub use history::{
    Authorship, Contribution, EventSymbol, Evidence, History, IngestOptions, IngestProgress,
    IngestSummary, Sharing, StoredEvent, Symbol, Version,
};
pub use index::{Forgotten, IndexProgress, IndexSummary};
pub use install::{Feature, InstallScope, Installation};
pub use job::{View, Whyrule, WithProblems};
pub use model::{
    Agent, Arrival, Cause, ChangeKind, CommitNote, DatabaseError, Delivered, Deliveries,
    DeliveryMode, Difference, DriftUnit, Error, EventAnchor, EventKind, EventSource, FailOn,
    Finding, Handover, KindCount, Limits, Link, Listing, Place, Problem, Removal, RepoSummary,
    Result, RuleClass, Severity, SkillKind, Speaker, Spot, SymbolKind, Table, Verdict, ViewDoc,
};
pub use model::{BreakCause, Enforcement};
pub use project::Change;
#[doc(hidden)]
pub use store::budget::install as install_sqlite_allocator;
pub use why::{
    Answer, Constraint, Constraints, Coverage, Holder, Holding, Lacking, Match, MatchedSkill,
    NextStep, WhyOptions,
};
