//! The integration tests, in one binary. Each builds a small tree and runs the real command in it.

mod case;
mod claims;
mod conformance;
mod references;
mod rule_examples;
mod sandbox;
