//! whyrule
