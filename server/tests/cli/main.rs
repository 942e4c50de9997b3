//! Each command, run as a user runs it.

mod r#match;
mod perft;
mod replay;
