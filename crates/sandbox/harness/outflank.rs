//! Calls `choose_move` for each request.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;

/// The third argument of `choose_move`.
#[derive(Clone, Debug)]
pub struct Request {
    /// `X` moves first; the other side is the digit `0`.
    pub player: char,
    pub game: String,
    pub game_id: String,
    pub ply: usize,
    pub moves: Vec<String>,
    pub time_limit_ms: u64,
    /// In a game without a board: values by path, such as `outs` or `scores.0`.
    pub situation: HashMap<String, String>,
}

#[diagnostic::on_unimplemented(
    message = "write fn choose_move(board: &[Vec<char>], legal_moves: &[String], request: &Request) -> String"
)]
pub trait Choose<const ARGUMENTS: usize> {
    fn choose(&self, board: &[Vec<char>], legal: &[String], request: &Request) -> String;
}

impl<F: Fn(&[Vec<char>], &[String]) -> String> Choose<2> for F {
    fn choose(&self, board: &[Vec<char>], legal: &[String], _: &Request) -> String {
        self(board, legal)
    }
}

impl<F: Fn(&[Vec<char>], &[String], &Request) -> String> Choose<3> for F {
    fn choose(&self, board: &[Vec<char>], legal: &[String], request: &Request) -> String {
        self(board, legal, request)
    }
}

extern "C" {
    fn dup2(from: i32, to: i32) -> i32;
}

fn items(field: &str) -> Vec<String> {
    field.split_terminator(',').map(String::from).collect()
}

pub fn serve<const ARGUMENTS: usize>(bot: impl Choose<ARGUMENTS>) {
    let mut answers = File::from(io::stdout().as_fd().try_clone_to_owned().unwrap());
    // SAFETY: both descriptors are open, and stay so.
    unsafe { dup2(2, 1) };
    for line in io::stdin().lines().map_while(Result::ok) {
        let field: Vec<&str> = line.split('\t').collect();
        let board: Vec<Vec<char>> = items(field[4]).iter().map(|row| row.chars().collect()).collect();
        let (moves, facts) = (items(field[6]), field[8].split(',').filter_map(|f| f.split_once('=')));
        let request = Request {
            player: field[0].parse().unwrap(),
            game: field[1].into(),
            game_id: field[2].into(),
            ply: moves.len(),
            moves,
            time_limit_ms: field[3].parse().unwrap(),
            situation: facts.map(|(path, value)| (path.into(), value.into())).collect(),
        };
        let chosen = bot.choose(&board, &items(field[5]), &request);
        io::stdout().flush().unwrap();
        if chosen.trim().is_empty() {
            return eprintln!("choose_move returned no move.");
        }
        answers.write_all((chosen + "\n").as_bytes()).unwrap();
    }
}
