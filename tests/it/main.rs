//! The integration tests, in one binary. Each builds a small tree and runs the real command in it.

mod adoption;
mod agents;
mod bad_input;
mod case;
mod claims;
mod cli;
mod compare;
mod conformance;
mod delivery;
mod docs;
mod events;
mod fixes;
mod fleet;
mod history;
mod hook;
mod index;
mod install;
mod losses;
mod mcp;
mod policy;
mod references;
mod repository;
mod rule_examples;
mod sandbox;
mod store_safety;
mod why;
