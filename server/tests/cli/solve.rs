use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::NamedTempFile;

/// Black takes h8 and the disc on g8, and has the whole board.
const ONE_MOVE: &str = "XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXO-";

/// Whether it succeeded, what it printed, and its errors.
pub fn run(args: &[&str], content: impl AsRef<[u8]>) -> (bool, String, String) {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    let output =
        Command::new(env!("CARGO_BIN_EXE_outflank")).args(args).arg(file.path()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.success(), text(output.stdout), text(output.stderr))
}

fn answers(out: &str) -> Vec<Value> {
    let answer = |line: Value| json!([line["move"], line["score"]]);
    out.lines().map(|line| answer(serde_json::from_str(line).unwrap())).collect()
}

#[test]
fn it_answers_with_a_move_a_pass_or_the_result() {
    let over = ONE_MOVE.replace('O', "X");
    let text = format!("% Three\r\n{ONE_MOVE} X; H8:+64;\r\n\r\n{ONE_MOVE} o\r\n{over} O");
    let utf16: Vec<_> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [text.as_bytes(), &utf16] {
        let (ok, out, errors) = run(&["solve", "--json"], content);
        assert_eq!((ok, errors.as_str()), (true, ""));
        assert_eq!(answers(&out), [json!(["h8", 64]), json!(["pass", -64]), json!([null, -64])]);
    }
    assert!(run(&["solve"], text).1.starts_with("line 2: h8 +64 (1 empty, "));
}

#[test]
fn a_bad_line_is_named_and_the_rest_are_solved() {
    let (ok, out, errors) =
        run(&["solve", "--json"], format!("{} X\n{ONE_MOVE} X\n", &ONE_MOVE[1..]));
    assert_eq!((ok, errors.as_str()), (false, "error: line 1: the board has 63 squares, not 64\n"));
    assert_eq!(answers(&out), [json!(["h8", 64])]);
    for (content, cause) in [("; nothing\n", "holds no position"), ("PK\0\0", "not text")] {
        let (ok, _, errors) = run(&["solve"], content);
        assert!(!ok && errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_hopeless_solve_says_so_and_stopping_it_loses_no_answer() {
    let mut solve = Command::new(env!("CARGO_BIN_EXE_outflank"));
    solve.args(["solve", "--json", "-"]).stdin(Stdio::piped());
    let mut solve = solve.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    writeln!(solve.stdin.take().unwrap(), "{ONE_MOVE} X\n{0}OX------XO{0} X", "-".repeat(27))
        .unwrap();
    let warning = BufReader::new(solve.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    solve.kill().unwrap();
    let out = solve.wait_with_output().unwrap().stdout;
    assert!(warning.starts_with("line 2: 60 empty squares may take hours"), "{warning}");
    assert_eq!(answers(&String::from_utf8(out).unwrap()), [json!(["h8", 64])]);
}

#[test]
fn it_finds_the_published_answers_to_fforum_1_to_19_and_40_to_44() {
    let Some(data) = std::env::var_os("OUTFLANK_TEST_DATA") else {
        return eprintln!("skipped: OUTFLANK_TEST_DATA is not set");
    };
    let read = |name| std::fs::read_to_string(Path::new(&data).join(name)).unwrap();
    let both = read("fforum-1-19.obf") + &read("fforum-40-59.obf");
    let problems: Vec<_> = both.lines().filter(|line| !line.is_empty()).take(24).collect();
    let found = answers(&run(&["solve", "--json"], problems.join("\n")).1);
    assert_eq!(found.len(), 24);
    for (problem, found) in problems.iter().zip(found) {
        let published: Vec<_> = problem
            .split(';')
            .filter_map(|field| field.trim().split_once(':'))
            .map(|(action, score)| json!([action.to_lowercase(), score.parse::<i32>().unwrap()]))
            .collect();
        assert!(published.contains(&found) && published[0][1] == found[1], "{found}: {problem}");
    }
}
