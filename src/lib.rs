//! An index of what coding agents are told: what reaches the model, what silently does not, and why.
//!
//! [`Whyrule`] is the entry point. Its methods return plain data and print nothing.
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

#![warn(missing_docs)]

mod agents;
mod checks;
#[doc(hidden)]
pub mod cli;
mod engine;
mod facts;
mod history;
#[doc(hidden)]
pub mod hook;
#[doc(hidden)]
pub mod mcp;
mod model;
mod parse;
mod report;
mod search;
mod store;
mod text;
mod workspace;

pub use agents::{Context, Sent};
pub use checks::{Example, ExampleFile, Rule};
pub use engine::{
    AgentArrival, AgentCheck, Answer, Baseline, Catalogue, CheckOptions, ClassCounts,
    CommandOptions, CommandStatus, Constraint, Constraints, Contradiction, DeliverySetup, Drift,
    DriftReport, DriftVersion, Extract, ExtractOptions, FileFix, Forgotten, History, Holder,
    IndexProgress, IndexSummary, IngestOptions, IngestProgress, IngestSummary, InstallScope,
    Installation, Layout, ListedCommand, ListedFile, Match, Picks, Profile, ProfiledRule,
    Registration, Remix, RemixedRule, Report, RuleMode, Sharing, Summary, Verdict, View,
    WhyOptions, Whyrule,
};
// Only the hook and the MCP server need these.
#[doc(hidden)]
pub use engine::{Alert, Confined, Moment, Occasion, OwnLoading};
pub use history::team::Shared;
pub use model::{
    Agent, Arrival, Cause, DatabaseError, Error, FailOn, Finding, Place, Problem, Result, Severity,
};
pub use model::{
    ChangeKind, CommitNote, EventAnchor, EventKind, EventSource, Link, Removal, Speaker, SymbolKind,
};
pub use model::{Delivered, Deliveries, DeliveryMode, Handover};
pub use model::{DriftUnit, RuleClass};
pub use store::{ColumnType, EventSymbol, StoredEvent, Symbol, TypedView, Version};
pub use store::{KindCount, Spot};
pub use store::{Limits, RepoSummary, Table, ViewDoc};
pub use workspace::Environment;
