//! The integration tests, in one binary. Each builds a small tree and runs the real command in it.

mod adoption;
mod bad_input;
mod case;
mod claims;
mod cli;
mod conformance;
mod fixes;
mod hook;
mod index;
mod install;
mod losses;
mod references;
mod rule_examples;
mod sandbox;
mod store_safety;
mod why;
