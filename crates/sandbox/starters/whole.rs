// outflank: stays-running
// Without the line above, the program is started afresh for each move.

// Reads a line of JSON and writes one move. Anything else belongs on standard error.
use std::hash::{BuildHasher, RandomState};

/// The text between a key and `end`. The request has no spaces between its parts.
fn field<'a>(line: &'a str, key: &str, end: char) -> &'a str {
    line.split_once(key).unwrap().1.split_once(end).unwrap().0
}

fn main() {
    for line in std::io::stdin().lines().map_while(Result::ok) {
        eprintln!("I am {}", field(&line, "\"player\":\"", '"'));

        let legal_moves: Vec<&str> = field(&line, "\"turns_list\":[", ']').split(',').collect();
        let random = RandomState::new().hash_one(&line) as usize;
        println!("{}", legal_moves[random % legal_moves.len()].trim_matches('"'));
    }
}
