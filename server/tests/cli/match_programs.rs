//! `outflank match` with source files and commands.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use model::{GameRecord, Language, ProgramStyle, Verdict};
use sandbox::starter;
use serde_json::Value;

use crate::r#match::{command, printed};

fn within(folder: &Path, args: &str) -> Command {
    let mut command = command(args);
    command.current_dir(folder).env("TMPDIR", folder);
    command
}

fn folder_with(name: &str, source: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), source).unwrap();
    folder
}

#[test]
fn a_source_plays_and_its_log_is_kept() {
    let source = format!("\u{feff}# 黑白棋\n{}", starter(Language::Python, ProgramStyle::Function));
    let utf16: Vec<u8> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = folder_with("Bot.PY", utf16);
    let summary = printed(&mut within(folder.path(), "Bot.PY Bot.PY --jobs 2 --exchanges log"));
    assert!(summary.contains("95% interval") && summary.contains("peak memory"), "{summary}");
    assert!(!summary.contains("first in game"), "{summary}");

    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    let first: Value = serde_json::from_str(log.lines().next().unwrap()).unwrap();
    assert_eq!(first["stderr"], "I am X and hold 2 cells\n");
    assert!(first["memory_kb"].as_u64().unwrap() > 1000);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "the build was left behind");
}

#[test]
fn the_limits_are_flags() {
    let source = "def choose_move(b, legal):\n  a = b'x' * (40 << 20)\n  while True: pass";
    let folder = folder_with("bot.py", source);
    for (flags, verdict, limit) in [
        ("--memory-mb 30", Verdict::MemoryLimit, "30 MB"),
        ("--move-time-ms 150", Verdict::TimeLimit, "150 ms"),
    ] {
        let args = format!("bot.py random --games 1 --json {flags}");
        let game: GameRecord =
            serde_json::from_str(&printed(&mut within(folder.path(), &args))).unwrap();
        assert_eq!(game.verdict, Some(verdict));
        assert!(game.message.unwrap().contains(limit));
    }
}

#[test]
fn a_command_plays_afresh_or_stays_running() {
    let folder = folder_with("my bot.py", starter(Language::Python, ProgramStyle::Afresh));
    fs::write(folder.path().join("first.sh"), r#"cut -d'"' -f8"#).unwrap();
    let mut command = within(folder.path(), "--json --games 1");
    command.args(["cmd:sh first.sh", "cmd:stays-running:python3 'my bot.py'"]);
    let game: GameRecord = serde_json::from_str(&printed(&mut command)).unwrap();
    assert_eq!((game.verdict, &*game.first), (Some(Verdict::Ok), "cmd:sh first.sh"));
}

#[test]
fn a_program_that_cannot_play_is_an_error_with_its_cause() {
    let folder = folder_with("bad.c", "int main() {\n  return nonsense;\n}");
    fs::write(folder.path().join("large.py"), "#".repeat(model::SOURCE_LIMIT + 1)).unwrap();
    for (player, cause) in [
        ("bad.c", "bot.c:2:"),
        ("large.py", "larger than 256 KB"),
        ("missing.py", "cannot read missing.py"),
        ("bot.go", "a source file (.py, .c,"),
        ("cmd:./missing", "./missing is not there"),
        ("cmd:", "it is empty"),
    ] {
        let output = within(folder.path(), &format!("{player} random")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(cause), "{player}: {said}");
    }
}

#[test]
fn nothing_outlives_a_killed_match() {
    let folder = folder_with("bot.c", "int main() { for (;;); }");
    let builds = folder.path().canonicalize().unwrap().join("builds");
    let running = |name: &str| {
        let processes = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
        processes
            .filter(|process| {
                process.join("cwd").read_link().is_ok_and(|at| at.starts_with(&builds))
            })
            .any(|process| {
                fs::read_to_string(process.join("comm")).is_ok_and(|is| is.starts_with(name))
            })
    };
    let wait_until = |done: &dyn Fn() -> bool| {
        let start = Instant::now();
        while !done() {
            assert!(start.elapsed() < Duration::from_secs(60));
            std::thread::sleep(Duration::from_millis(10));
        }
    };
    let args = "bot.c random --build-cache builds --move-time-ms 600000";
    let mut arena = within(folder.path(), args).stdout(Stdio::null()).spawn().unwrap();
    wait_until(&|| running("bot"));
    arena.kill().unwrap();
    arena.wait().unwrap();
    wait_until(&|| !running(""));
}
