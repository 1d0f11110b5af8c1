//! Tests of the real binary, as a user runs it.

mod cases;
mod check;
mod discovery;
mod rules;
mod support;
