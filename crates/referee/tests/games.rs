//! What holds for every game, and the positions and the agent that the docs show.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use model::GameRecord;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use referee::{Sight, Table, draw_options, table};
use rules::tictactoe::TicTacToe;
use rules::{BySide, Game, GameKind, Seed, Side};

fn doc(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name)).unwrap()
}

/// The lines of each fenced block that has this info string.
fn blocks<'a>(text: &'a str, info: &str) -> Vec<Vec<&'a str>> {
    let fenced = text.split("\n```").skip(1).step_by(2).map(str::lines);
    fenced.filter_map(|mut lines| (lines.next() == Some(info)).then(|| lines.collect())).collect()
}

fn record(table: &dyn Table) -> GameRecord {
    table.record(BySide::new("a".into(), "b".into()))
}

fn replay(kind: GameKind, options: &str, seed: &Seed, moves: &[impl AsRef<str>]) -> Box<dyn Table> {
    let mut table = table(kind, options, seed).unwrap();
    while let Some(action) = moves.get(table.ply()) {
        table.play(table.to_move().unwrap(), action.as_ref()).unwrap();
    }
    table
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_game_ends_and_its_record_replays(
        seeds: [[u8; 32]; 2],
        picks in prop::collection::vec(any::<usize>(), 2_000),
    ) {
        let [pair_seed, seed] = seeds.map(Seed);
        for &kind in GameKind::ALL {
            let mut table = table(kind, &draw_options(kind, &pair_seed), &seed).unwrap();
            while let Some(side) = table.to_move() {
                let legal = table.legal_moves(side);
                table.play(side, &legal[picks[table.ply()] % legal.len()]).unwrap();
            }
            let json = serde_json::to_string(&record(&*table)).unwrap();
            let has_options = [GameKind::TrapGomoku, GameKind::Baseball].contains(&kind);
            prop_assert_eq!(json.contains("\"options\""), has_options);
            let read: GameRecord = serde_json::from_str(&json).unwrap();
            let again = replay(kind, &read.options.to_string(), &seed, &read.moves);
            prop_assert_eq!((record(&*again), again.sight(None)), (read, table.sight(None)));
        }
    }
}

#[test]
fn every_diagram_shows_the_position_after_its_moves() {
    let pages = GameKind::ALL.iter().map(|kind| format!("games/{kind}.md"));
    let pages = pages.chain(["guide.md".into(), "tutorial.md".into()]);
    let text: String = pages.map(|page| doc(&page)).collect();
    for &kind in GameKind::ALL {
        let diagrams = blocks(&text, kind.into());
        assert!(!diagrams.is_empty() || kind == GameKind::Baseball, "{kind} has no diagram");
        for lines in diagrams {
            let moves: Vec<_> =
                lines[0].strip_prefix("moves:").unwrap().split_whitespace().collect();
            let options = lines[1].strip_prefix("options:");
            let table = replay(kind, options.unwrap_or("{}"), &Seed::default(), &moves);
            let Sight::Rows(rows) = table.sight(None) else { panic!("{kind} has no board") };
            let rows: Vec<_> = rows.iter().map(|row| row.trim_end()).collect();
            assert_eq!(rows, lines[1 + usize::from(options.is_some())..], "{kind} {}", lines[0]);
        }
    }
}

const ANSWER_EACH_LINE: &str = "
import io, json, sys
answers, sys.stdout = sys.stdout, io.StringIO()
for line in sys.stdin:
    rows, legal, request = json.loads(line)
    print(choose_move([list(row) for row in rows], legal, request), file=answers, flush=True)
";

/// An agent may draw lots among its best moves. With this, it answers with all of them.
const EVERY_CHOICE: &str = "import random; random.choice = ' '.join";

/// How many games the agent wins, draws and loses, over every sequence of both sides' choices.
fn results(game: TicTacToe, agent: Side, ask: &mut impl FnMut(&TicTacToe) -> String) -> [u32; 3] {
    let Some(side) = game.to_move() else {
        return [Some(agent), None, Some(!agent)].map(|winner| (game.winner() == winner).into());
    };
    let cells = if side == agent {
        ask(&game).split(' ').map(|cell| cell.parse().unwrap()).collect::<Vec<_>>()
    } else {
        game.actions(side).collect()
    };
    cells.into_iter().fold([0; 3], |sums, cell| {
        let mut next = game;
        next.apply(side, cell).unwrap();
        let more = results(next, agent, ask);
        [0, 1, 2].map(|result| sums[result] + more[result])
    })
}

/// The results as X and as 0 of the agent in a Python source.
fn results_of(source: &str) -> [[u32; 3]; 2] {
    let mut python = Command::new("python3")
        .args(["-c", &format!("{EVERY_CHOICE}\n{source}{ANSWER_EACH_LINE}")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut questions = python.stdin.take().unwrap();
    let mut answers = BufReader::new(python.stdout.take().unwrap()).lines();
    let mut known = HashMap::new();
    let mut ask = move |game: &TicTacToe| {
        let side = game.to_move().unwrap();
        let legal: Vec<_> = game.actions(side).map(|cell| cell.to_string()).collect();
        let arguments = serde_json::json!([game, legal, { "player": side.mark() }]);
        let answer = known.entry(arguments.to_string()).or_insert_with_key(|question| {
            writeln!(questions, "{question}").unwrap();
            answers.next().expect("the agent answers").unwrap()
        });
        answer.clone()
    };
    let start = TicTacToe::start(&Default::default(), &Seed::default());
    let results = Side::BOTH.map(|agent| results(start, agent, &mut ask));
    drop(ask);
    assert!(python.wait().unwrap().success());
    results
}

#[test]
fn the_tutorials_last_agent_alone_loses_to_no_sequence_of_moves() {
    let text = doc("tutorial.md");
    let agents: Vec<_> = blocks(&text, "python").iter().map(|lines| lines.join("\n")).collect();
    let (last, earlier) = agents.split_last().unwrap();
    for [wins, draws, losses] in results_of(last) {
        assert!(wins > 0 && draws > 0 && losses == 0, "{wins} {draws} {losses}");
    }
    // The first is the random one, whose games are all 255,168.
    for agent in &earlier[1..] {
        assert!(results_of(agent).iter().any(|&[_, _, losses]| losses > 0), "{agent}");
    }
}
