//! Othello records: a game that is read is legal, and reads the same from each form that we write.

use rules::othello::records::{Ending, Record, Records, Sheet, is_wthor};
use rules::othello::{Move, Othello};
use rules::{BySide, Game, GameKind};

use crate::play::played;

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![
        br#"{"game":"othello","more":[
{"moves":[]}]}"#
            .to_vec(),
    ];
    for length in [3, 20, 70, 71] {
        let table = played(GameKind::Othello, length);
        let json = serde_json::json!(table.record(BySide::new("Ann".into(), "Bo".into())));
        let record = read(&json.to_string()).remove(0);
        let sheet = sheet(&record);
        let texts = [json.to_string() + "\n", sheet.transcript(), sheet.pgn(), sheet.ggf()];
        seeds.extend(texts.map(|text| text.repeat(2).into_bytes()));

        let mut wthor = vec![20, 26, 12, 31, 1];
        wthor.resize(16 + 8, 0);
        wthor.extend(record.moves.iter().filter_map(|action| match action {
            Move::Place(square) => Some(square.row() * 10 + square.column() + 11),
            Move::Pass => None,
        }));
        wthor.resize(16 + 68, 0);
        seeds.push(wthor);
    }
    seeds
}

pub fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let records =
        if is_wthor(input) { Records::from_wthor(input) } else { Records::from_text(&text) };
    let lines = text.replace("\r\n", "\n").split(['\n', '\r']).count();
    let mut usual = Vec::new();
    for (number, record) in (1..).zip(records.into_iter().flatten()) {
        match record {
            Ok(record) => {
                assert_eq!((record.number, replayed(&record)), (number, record.end));
                let is_usual = record.start == Othello::default() && !record.moves.is_empty();
                usual.extend(is_usual.then_some(record));
            }
            Err(bad) => {
                assert!(bad.line.is_none_or(|line| (1..=lines).contains(&line)), "{bad}");
                assert!(!bad.to_string().contains(char::is_control), "{bad:?}");
            }
        }
    }
    // PGN has no room for a longer name, and the arena has none to write.
    usual.retain(|record| record.players.0.iter().flatten().all(|name| name.len() <= 255));
    usual.truncate(10);
    for write in [Sheet::transcript, Sheet::pgn, Sheet::ggf] {
        let written: String = usual.iter().map(|record| write(&sheet(record))).collect();
        let again = read(&written);
        let same = again.iter().map(|game| &game.moves).eq(usual.iter().map(|game| &game.moves));
        assert!(same && again.iter().all(|game| game.wrong_result().is_none()), "{written}");
    }
    for record in &usual {
        assert_eq!(read(&sheet(record).pgn())[0].players, record.players);
        assert_eq!(read(&sheet(record).ggf())[0].ending, record.ending);
    }
}

fn replayed(record: &Record) -> Othello {
    let mut game = record.start;
    for &action in &record.moves {
        game.apply(game.to_move().unwrap(), action).unwrap();
    }
    if let Ending::PlayedOut { winner } = record.ending {
        assert_eq!((game.to_move(), game.winner()), (None, winner));
    }
    game
}

fn read(text: &str) -> Vec<Record> {
    Records::from_text(text).unwrap().collect::<Result<_, _>>().expect(text)
}

fn sheet(record: &Record) -> Sheet<'_> {
    Sheet {
        event: "Fuzz",
        date: "2026.12.31",
        players: BySide(record.players.0.each_ref().map(|name| name.as_deref().unwrap_or(""))),
        moves: &record.moves,
        discs: record.end.scores(),
        ending: record.ending,
    }
}
