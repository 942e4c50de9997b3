//! Time, memory and output, and the queue for the machine.

use std::sync::atomic::{AtomicBool, Ordering};

use model::ProgramStyle;

use super::*;

const BRIEF: ProgramLimits = ProgramLimits { time_ms: 200, memory_mb: 64, output_kb: 64 };

/// A whole C program that runs `body` after reading its request.
fn c(body: &str) -> String {
    format!(
        r#"#include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #include <time.h>
        #include <unistd.h>
        void think(long ms) {{ for (clock_t start = clock(); clock() - start < ms * 1000;); }}
        char *volatile block;
        void hold(long mb) {{ block = malloc(mb << 20); memset(block, 1, mb << 20); }}
        char line[9999];
        int next() {{ return fgets(line, sizeof line, stdin) != 0; }}
        void answer() {{ printf("%.2s\n", strchr(line, '[') + 2); fflush(stdout); }}
        int main() {{ {body} }}"#
    )
}

fn staying(body: &str) -> String {
    format!("// outflank: stays-running\n{}", c(body))
}

#[tokio::test]
async fn each_fault_has_its_verdict() {
    use Verdict::*;
    let judge = Judge::new().await;
    for (source, verdict, words) in [
        (c("next(); for (;;);"), TimeLimit, "more than 200 ms"),
        (c("for (;;);"), TimeLimit, "more than 200 ms"),
        (c("next(); sleep(999);"), TimeLimit, "more than 200 ms"),
        (c("next(); for (;;) usleep(500);"), TimeLimit, "more than 200 ms"),
        (c("next(); close(0); close(1); close(2); pause();"), TimeLimit, "more than 200 ms"),
        (c("getchar(); think(400); next(); answer();"), TimeLimit, "more than 200 ms"),
        (c("next(); answer(); pause();"), TimeLimit, "must exit"),
        (staying("while (next()) puts(\"d3\");"), TimeLimit, "flush"),
        (c("next(); for (;;) fputs(line, stderr);"), TimeLimit, "more than 200 ms"),
        (c("for (;;) puts(\"d3\");"), OutputLimit, "64 KB"),
        (staying("for (;;) putchar('x');"), OutputLimit, "64 KB"),
        (c("hold(70); free(block); puts(\"d3\");"), MemoryLimit, "64 MB"),
        (c("hold(9999);"), MemoryLimit, "64 MB"),
        (c("abort();"), Crashed, "abort"),
        (c("block[0] = 1;"), Crashed, "segmentation fault"),
        (c("puts(\"d3\"); return 3;"), Crashed, "status 3"),
        (c(""), NoMove, "without a move"),
        (staying(""), NoMove, "without a move"),
        (c("puts(\"a1\");"), IllegalMove, "a1 is not legal"),
        (c("puts(\"I play d3\");"), IllegalMove, "standard error"),
        (c("puts(\"c4\\nd3\");"), IllegalMove, "standard error"),
        (c("puts(\"\\xff\\xfe\");"), IllegalMove, "standard error"),
    ] {
        let answer = judge.opening(Language::C, &source, BRIEF).await;
        assert_loses(&answer, verdict, words);
        assert!(log(&answer).len() <= model::Exchange::TEXT_LIMIT);
    }
}

#[tokio::test]
async fn a_flooded_log_keeps_its_ends_and_costs_no_game() {
    let body = r#"next(); fputs("first", stderr); for (int i = 0; i < 4000; i++) fputs(line, stderr);
        fputs("last", stderr); printf("\n  D3 \r\n");"#;
    let answer = Judge::new().await.opening(Language::C, &c(body), ProgramLimits::default()).await;
    assert_eq!(answer.action.as_deref(), Ok("d3"));
    assert!(log(&answer).starts_with("first") && log(&answer).ends_with("last"));
    assert!(log(&answer).contains("bytes left out"));
}

#[tokio::test]
async fn start_up_is_free_up_to_its_cap() {
    let judge = Judge::new().await;
    let slow =
        judge.opening(Language::C, &c("think(500); next(); think(50); answer();"), BRIEF).await;
    assert!(slow.action.is_ok() && slow.time < Duration::from_millis(100), "{slow:?}");
    let slower = judge.opening(Language::C, &c("think(1300); next(); answer();"), BRIEF).await;
    assert_loses(&slower, Verdict::TimeLimit, "200 ms");
}

#[tokio::test]
async fn memory_is_each_moves_own_peak() {
    let judge = Judge::new().await;
    let body = "for (int mb = 100; next(); mb -= 30) { hold(mb); free(block); answer(); }";
    for (source, expected) in [(staying(body), [100, 70, 40]), (c(body), [100; 3])] {
        let player = judge.seat(&judge.build(Language::C, &source).await, ProgramLimits::default());
        for mb in expected {
            let kb = judge.ask(&player, &*start(GameKind::Othello)).await.memory_kb.unwrap();
            assert!((mb * 1024..mb * 1024 * 11 / 10).contains(&kb), "{kb} KB for {mb} MB");
        }
    }
    let tiny = judge.opening(Language::C, &c("next(); answer();"), BRIEF).await;
    assert!(tiny.memory_kb.unwrap() < 1500, "it was charged for the helper: {tiny:?}");
}

#[tokio::test]
async fn a_busy_machine_costs_no_game() {
    static DONE: AtomicBool = AtomicBool::new(false);
    let judge = Judge::new().await;
    let build = judge.build(Language::C, &staying("while (next()) { think(30); answer(); }")).await;
    for _ in 0..2 * std::thread::available_parallelism().unwrap().get() {
        std::thread::spawn(|| {
            while !DONE.load(Ordering::Relaxed) {
                std::hint::spin_loop()
            }
        });
    }
    let player = judge.seat(&build, ProgramLimits { time_ms: 50, ..BRIEF });
    let answers = judge.against_random(GameKind::Othello, player, Side::First).await;
    DONE.store(true, Ordering::Relaxed);
    assert!(answers[1..].iter().all(|answer| answer.time >= Duration::from_millis(29)));
}

#[tokio::test]
async fn a_function_remembers_within_a_game_only() {
    let source = "seen = []\ndef choose_move(b, legal):\n  seen.append(0)\n  print(len(seen))\n  return legal[0]";
    let judge = Judge::new().await;
    let build = judge.build(Language::Python, source).await;
    for side in [Side::First, Side::Second] {
        let answers =
            judge.against_random(GameKind::Othello, judge.seat(&build, BRIEF), side).await;
        for (answer, count) in answers.iter().zip(1..) {
            assert_eq!(log(answer), format!("{count}\n"));
        }
    }
}

#[tokio::test]
async fn games_between_programs_queue_without_deadlock() {
    // Memory for three programs, which is one game and a half.
    let judge = Judge::with(|settings| settings.memory_mb = 250).await;
    let judge = Judge { cores: Arc::new(Semaphore::new(1)), ..judge };
    let build =
        judge.build(Language::C, &sandbox::starter(Language::C, ProgramStyle::Function)).await;
    let both = || {
        let room = judge.sandbox.room(2, BRIEF);
        BySide([(); 2].map(|()| Player::program(&build, &room)))
    };

    // A game that waits for a slow opponent keeps its memory, but neither its core nor its clock.
    let (waiting, opening) = (both(), start(GameKind::Othello));
    assert!(judge.ask(&waiting[Side::First], &*opening).await.action.is_ok());
    assert!(judge.ask(&judge.seat(&build, BRIEF), &*opening).await.action.is_ok());
    let games = (0..8).map(|_| judge.play(GameKind::Othello, both()));
    let mut games = Box::pin(futures::future::join_all(games));
    assert!(tokio::time::timeout(Duration::from_secs(1), &mut games).await.is_err());
    assert!(judge.ask(&waiting[Side::First], &*opening).await.action.is_ok());

    drop(waiting);
    tokio::time::timeout(Duration::from_secs(120), games).await.unwrap();
}

#[tokio::test]
async fn a_command_gets_the_same_verdicts() {
    let judge = Judge::new().await;
    for (line, time_ms, verdict, words) in [
        ("sleep 999", 50, Verdict::TimeLimit, "50 ms"),
        ("yes", 60_000, Verdict::OutputLimit, "64 KB"),
        ("false", 60_000, Verdict::Crashed, "status 1"),
        ("stays-running:true", 60_000, Verdict::NoMove, "without a move"),
        ("stays-running:cat", 60_000, Verdict::IllegalMove, "standard error"),
    ] {
        let player = Player::command(&line.parse().unwrap(), ProgramLimits { time_ms, ..BRIEF });
        assert_loses(&judge.ask(&player, &*start(GameKind::Othello)).await, verdict, words);
    }
}
