//! What must hold in every language.

use model::ProgramStyle;
use sandbox::{CompileError, starter};

use super::*;

/// Each `source` is a function of two arguments, whose second line is `BODY`.
struct Sample {
    language: Language,
    source: &'static str,
    /// Bodies: one that does not compile, one that throws, one that fills memory, one with no move.
    bodies: [&'static str; 4],
    /// A function that prints the parts of its third argument, and a value of the situation.
    reporter: &'static str,
}

macro_rules! in_each_language {
    ($($name:ident: $sample:expr,)*) => {$(
        mod $name {
            use super::*;

            #[tokio::test]
            async fn starters_finish_games() {
                super::starters_finish_games($sample.language).await;
            }

            #[tokio::test]
            async fn faults_are_explained() {
                super::faults_are_explained($sample).await;
            }

            #[tokio::test]
            async fn the_request_arrives_whole() {
                super::the_request_arrives_whole($sample).await;
            }
        }
    )*};
}

in_each_language! {
    python: Sample {
        language: Language::Python,
        source: "def choose_move(board, legal):\n    BODY\n",
        bodies: ["return )", "raise ValueError('oops')", "a = [bytearray(b'x') * 9999 for _ in range(999999)]", "pass"],
        reporter: "def choose_move(b, legal, r):
            print(r['player'], r['game'], r['game_id'], r['ply'], r['moves'][0], r['time_limit_ms'],
                b[4][5] if b else r['situation']['scores'][0], '想', end='')
            return legal[0]",
    },
    c: Sample {
        language: Language::C,
        source: "void *malloc(unsigned long); const char *choose_move(char **board, char **legal) {\nBODY\n}",
        bodies: ["return nonsense;", "return *(char *volatile *)8;", "for (;;) *(volatile char *)malloc(999) = 1;", "return 0;"],
        reporter: r#"#include <stdio.h>
            #include "outflank.h"
            const char *choose_move(const char **b, const char **legal, const Request *r) {
                printf("%c %s %s %d %s %d %c 想", r->player, r->game, r->game_id, r->ply, r->moves[0],
                    r->time_limit_ms, *b ? b[4][5] : *situation_value(r, "scores.0"));
                return legal[0];
            }"#,
    },
    cpp: Sample {
        language: Language::Cpp,
        source: "std::string choose_move(std::vector<std::string> board, std::vector<std::string> legal) {\nBODY\n}",
        bodies: ["return nonsense;", "return legal.at(99);", "return std::string(1L << 36, 'x');", "return {};"],
        reporter: r#"using namespace std;
            string choose_move(vector<string>& b, const vector<string>& legal, Request r) {
                printf("%c %s %s %d %s %d %c 想", r.player, r.game.c_str(), r.game_id.c_str(), r.ply,
                    r.moves[0].c_str(), r.time_limit_ms, b.size() ? b[4][5] : r.situation["scores.0"][0]);
                return legal[0];
            }"#,
    },
    java: Sample {
        language: Language::Java,
        source: "class Mine { static String choose_move(char[][] board, java.util.List<String> legal) {\nBODY\n} }",
        bodies: ["return nonsense;", "return legal.get(99);", "for (;;) legal.add(new String(new char[9999]));", "return null;"],
        reporter: r#"package my.bots;
            public class Main { String chooseMove(char[][] b, java.util.List<String> legal, Request r) {
                System.out.printf("%c %s %s %d %s %d %s 想", r.player, r.game, r.gameId, r.ply, r.moves.get(0),
                    r.timeLimitMs, b.length > 0 ? b[4][5] : r.situation.get("scores.0"));
                return legal.get(0);
            } }"#,
    },
    javascript: Sample {
        language: Language::Javascript,
        source: "function choose_move(board, legal) {\nBODY\n}",
        bodies: ["return );", "return board[99][0];", "for (;;) legal.push(new Array(9999).fill(1));", ""],
        reporter: "import { stdout } from 'node:process';
            export const chooseMove = async (b, legal, r) => {
                stdout.write([r.player, r.game, r.game_id, r.ply, r.moves[0], r.time_limit_ms,
                    b.length ? b[4][5] : r.situation.scores[0], '想'].join(' '));
                return legal[0];
            };",
    },
    rust: Sample {
        language: Language::Rust,
        source: "fn choose_move(board: &[Vec<char>], legal: &[String]) -> String {\nBODY\n}",
        bodies: ["nonsense", "legal[99].clone()", "\"x\".repeat(1 << 28)", "String::new()"],
        reporter: r#"#![allow(unused)]
            fn choose_move(b: &[Vec<char>], legal: &[String], r: &outflank::Request) -> String {
                print!("{} {} {} {} {} {} {} 想", r.player, r.game, r.game_id, r.ply, r.moves[0], r.time_limit_ms,
                    b.get(4).map_or_else(|| r.situation["scores.0"].clone(), |row| row[5].to_string()));
                legal[0].clone()
            }"#,
    },
}

#[tokio::test]
async fn the_usual_ways_to_read_standard_input_work() {
    let judge = Judge::new().await;
    for (language, source) in [
        (
            Language::Python,
            "import json, sys\nprint(json.load(sys.stdin)['turns_list'][0])\nexit()",
        ),
        (
            Language::Javascript,
            "const read = require('fs').readFileSync('/dev/stdin');
            if (require.main === module) console.log(JSON.parse(read).turns_list[0]);",
        ),
        (
            Language::Javascript,
            "import fs from 'fs';
            console.log(JSON.parse(fs.readFileSync(0)).turns_list[0]);",
        ),
        (
            Language::Javascript,
            "let read = '';
            process.stdin.on('data', (more) => (read += more));
            process.stdin.on('end', () => console.log(JSON.parse(read).turns_list[0]));",
        ),
        (
            Language::Java,
            r#"public class Main { public static void main(String[] a) {
            System.out.println(new java.util.Scanner(System.in).nextLine().split("\"")[7]); } }"#,
        ),
    ] {
        let answer = judge.opening(language, source, ProgramLimits::default()).await;
        assert_eq!(answer.action.as_deref(), Ok("d3"), "{source}");
    }
}

async fn starters_finish_games(language: Language) {
    let judge = Judge::new().await;
    for style in [ProgramStyle::Function, ProgramStyle::StaysRunning, ProgramStyle::Afresh] {
        let build = judge.build(language, &starter(language, style)).await;
        assert_eq!(build.style(), style);
        // The two whole programs are the same code, and starting a runtime for each move is slow.
        let games =
            if style == ProgramStyle::Afresh { &[GameKind::Othello] } else { GameKind::ALL };
        for (&game, (side, name)) in
            games.iter().zip([(Side::Second, '0'), (Side::First, 'X')].into_iter().cycle())
        {
            let player = judge.seat(&build, ProgramLimits::default());
            for answer in judge.against_random(game, player, side).await {
                assert!(log(&answer).starts_with(&format!("I am {name}")), "{style}: {answer:?}");
                assert_eq!(log(&answer).lines().count(), 1, "{style}: {answer:?}");
                assert!(answer.memory_kb.is_some_and(|kb| kb > 100), "{style}: {answer:?}");
            }
        }
    }
}

async fn faults_are_explained(Sample { language, source, bodies, .. }: Sample) {
    // Without namespaces here, so that every toolchain is tried both ways.
    let judge = Judge::with(|settings| settings.namespaces = false).await;
    let [broken, throws, greedy, silent] = bodies.map(|body| source.replace("BODY", body));
    let names_line_2 =
        |text: &str| [":2:", ":2\n", ":2)", "line 2"].iter().any(|at| text.contains(at));
    let has_path = |text: &str| text.split([' ', '"', '(', '\n']).any(|word| word.starts_with('/'));

    let Err(CompileError::Rejected(said)) = judge.sandbox.compile(language, &broken).await else {
        panic!("it compiled");
    };
    assert!(names_line_2(&said) && !has_path(&said) && !said.contains("outflank"), "{said}");

    let limits = ProgramLimits { memory_mb: 100, ..ProgramLimits::default() };
    let crash = judge.opening(language, &throws, limits).await;
    assert_loses(&crash, Verdict::Crashed, "The program");
    let has_traces = !matches!(language, Language::C | Language::Cpp);
    assert!(names_line_2(log(&crash)) == has_traces && !has_path(log(&crash)), "{}", log(&crash));

    assert_loses(&judge.opening(language, &greedy, limits).await, Verdict::MemoryLimit, "100 MB");
    assert_loses(&judge.opening(language, &silent, limits).await, Verdict::NoMove, "choose_move");
}

async fn the_request_arrives_whole(Sample { language, reporter, .. }: Sample) {
    let judge = Judge::new().await;
    let comment = if language == Language::Python { "#" } else { "//" };
    let as_saved = format!("\u{feff}{comment} 选择一步棋\n{reporter}\n").replace('\n', "\r\n");
    let build = judge.build(language, &as_saved).await;
    for game in [GameKind::Othello, GameKind::Baseball] {
        let mut table = start(game);
        let first = if game == GameKind::Othello { "f5" } else { "roll" };
        table.play(Side::First, first).unwrap();
        let player = if table.to_ask() == Some(Side::First) { 'X' } else { '0' };
        let seen =
            if game == GameKind::Othello { "X".into() } else { table.scores().0[0].to_string() };
        let answer = judge.ask(&judge.seat(&build, ProgramLimits::default()), &*table).await;
        assert_eq!(log(&answer), format!("{player} {game} g1 1 {first} 2000 {seen} 想"));
        assert!(answer.action.is_ok() && answer.exchanges[0].request.contains("\"turns_list\""));
    }
}

#[tokio::test]
async fn a_fault_says_that_test_code_made_a_whole_program() {
    let source = "def choose_move(board, legal):\n    return legal[0]\nprint(choose_move([], input().split()))";
    let answer = Judge::new().await.opening(Language::Python, source, Default::default()).await;
    assert_loses(&answer, Verdict::IllegalMove, "it ran as a whole program");
}

#[tokio::test]
async fn a_few_overlooked_moves_are_named() {
    let (judge, mut table) = (Judge::new().await, start(GameKind::Othello));
    table.play(Side::First, "f5").unwrap();
    let build = judge.build(Language::Python, "def choose_move(board, legal): pass").await;
    let answer = judge.ask(&judge.seat(&build, Default::default()), &*table).await;
    assert_loses(&answer, Verdict::NoMove, "It could have played f4 or d6 or f6.");
}

#[tokio::test]
async fn importing_nodes_process_leaves_reads_waiting() {
    let judge = Judge::new().await;
    for rest in [
        "export const chooseMove = (board, legal) => legal[0];",
        "import fs from 'node:fs'; console.log(JSON.parse(fs.readFileSync(0)).turns_list[0]);",
        "// outflank: stays-running
        import { createInterface } from 'node:readline';
        createInterface({ input: process.stdin })
            .on('line', (line) => console.log(JSON.parse(line).turns_list[0]));",
    ] {
        let source = format!("import process from 'node:process';\n{rest}");
        let player =
            judge.seat(&judge.build(Language::Javascript, &source).await, Default::default());
        for _ in 0..3 {
            let answer = judge.ask(&player, &*start(GameKind::Othello)).await;
            assert!(answer.action.is_ok(), "{rest}: {answer:?}");
            // Long enough for it to read before the next request is there.
            tokio::time::sleep(Duration::from_millis(30)).await;
        }
    }
}
