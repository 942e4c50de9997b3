//! Each command, run as a user runs it.

mod r#match;
mod match_programs;
mod perft;
mod replay;
