//! Each command, run as a user runs it.

mod exam;
mod r#match;
mod match_engines;
mod match_programs;
mod match_sprt;
mod perft;
mod replay;
mod review;
mod solve;
