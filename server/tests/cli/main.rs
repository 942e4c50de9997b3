//! Each command, run as a user runs it.

mod r#match;
mod match_engines;
mod match_programs;
mod perft;
mod replay;
