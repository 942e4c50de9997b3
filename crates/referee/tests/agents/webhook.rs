use std::collections::BTreeSet;

use model::{Numbering, Side};
use serde_json::json;

use crate::mock::{self, Mock};
use crate::*;

fn in_ai_wars(mock: &Mock) -> Player {
    let settings = TextSettings::new(Numbering::AiWars);
    Player::Webhook(Arc::new(Webhook { endpoint: endpoint(&mock.url), settings }))
}

#[tokio::test]
async fn it_plays_every_game_to_the_end() {
    let mock = Mock::new(mock::webhook).await;
    for &game in GameKind::ALL {
        for player in [webhook_at(endpoint(&mock.url)), in_ai_wars(&mock)] {
            let answers = tokio::spawn(async move { play_out(game, &player).await }).await.unwrap();
            assert!(answers.iter().all(|answer| answer.calls == 1 && answer.second_tries() == 0));
        }
    }
    assert_eq!(mock.calls()[0].headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(mock.calls()[0].headers["content-type"], "application/json");
}

#[tokio::test]
async fn both_directions_follow_the_numbering() {
    let mock = Mock::new(|_| "f3").await;
    let mut table = start(GameKind::Othello);
    table.play(Side::First, "f5").unwrap();
    let answer = ask_at(&*table, &in_ai_wars(&mock), AMPLE, 0).await;
    assert_eq!(answer.action.unwrap(), "f6");
    let sent = mock.calls()[0].json();
    assert_eq!(
        [&sent["player"], &sent["moves"], &sent["ply"]],
        [&json!("0"), &json!(["f4"]), &json!(1)]
    );
}

#[tokio::test]
async fn baseball_sends_a_situation_and_asks_the_fielder_first() {
    let mock = Mock::new(|_| "I will go with set_pitch: BB.").await;
    let answer =
        ask_at(&*start(GameKind::Baseball), &webhook_at(endpoint(&mock.url)), AMPLE, 0).await;
    assert_eq!(answer.action.unwrap(), "set_pitch:bb");
    let sent = mock.calls()[0].json();
    assert!(sent["situation"].is_object() && sent.get("board").is_none() && sent["player"] == "0");
}

#[tokio::test]
async fn every_board_reads_its_own_moves_whatever_the_numbering() {
    for (game, reply, read) in [
        (GameKind::TicTacToe, "Not a1 but **B3**.", Ok("b3")),
        (GameKind::TrapGomoku, "o1? No: O15 (see h80)", Ok("o15")),
        (GameKind::XGame, r#"{"move":"j10","why":"j1"}"#, Ok("j10")),
        (GameKind::Tessella, "d8-d7 is slow, so E9-E8, guarding e5", Ok("e9-e8")),
        (GameKind::TicTacToe, "b2, or rather d4", Err((Verdict::IllegalMove, "from a1 to c3"))),
        (GameKind::TrapGomoku, "o16", Err((Verdict::IllegalMove, "from a1 to o15"))),
        (GameKind::XGame, "4 4", Err((Verdict::NoMove, "written like a1"))),
        (GameKind::Tessella, "e9 to e8", Err((Verdict::NoMove, "written like "))),
    ] {
        let mock = Mock::new(move |_| reply).await;
        for player in [webhook_at(endpoint(&mock.url)), in_ai_wars(&mock)] {
            let answer = ask_at(&*start(game), &player, AMPLE, 0).await;
            match read {
                Ok(action) => assert_eq!(answer.action.unwrap(), action),
                Err((verdict, words)) => assert_loses(&answer, verdict, words),
            }
        }
    }
}

#[tokio::test]
async fn a_miss_is_asked_again_with_the_reason() {
    let mock = Mock::new(|call| ["d3 or rather a1", "hm\0", "D3"][call.number]).await;
    let answer = ask(&webhook_at(endpoint(&mock.url)), AMPLE).await;
    assert_eq!((answer.action.as_deref(), answer.calls, answer.second_tries()), (Ok("d3"), 3, 2));
    let errors: Vec<_> = mock.calls().iter().map(|call| call.json()["error"].clone()).collect();
    let legal = "Answer with one of: d3, c4, f5, e6.";
    assert_eq!(errors[0], json!(null));
    assert_eq!(errors[1], format!("a1 is not legal: it outflanks no disc. {legal}"));
    assert_eq!(errors[2], format!("The reply names no move. {legal}"));
    let seen: Vec<_> = answer
        .exchanges
        .iter()
        .map(|e| (e.reply.as_deref().unwrap(), e.read.as_deref(), e.error.is_some()))
        .collect();
    assert_eq!(
        seen,
        [("d3 or rather a1", Some("a1"), true), ("hm", None, true), ("D3", Some("d3"), false)]
    );
    assert_eq!(answer.exchanges[1].request, mock.calls()[1].body);
}

#[tokio::test]
async fn the_last_miss_loses() {
    for (reply, verdict, words) in [
        (&b"a1"[..], Verdict::IllegalMove, "a1 is not legal: it outflanks no disc."),
        (b"e3", Verdict::IllegalMove, "legal in the ai_wars numbering"),
        (b"I resign", Verdict::NoMove, "names no move"),
        (b"", Verdict::NoMove, "empty"),
        (b"\xff\xfe\x00\x80", Verdict::NoMove, "not UTF-8"),
    ] {
        let mock = Mock::new(move |_| reply).await;
        let answer = ask(&webhook_at(endpoint(&mock.url)), AMPLE).await;
        assert_loses(&answer, verdict, words);
        assert_eq!(answer.calls, 3);

        let mut table = start(GameKind::Othello);
        answer.apply(&mut *table, Side::First).unwrap();
        let outcome = table.outcome().unwrap();
        assert_eq!((outcome.winner, outcome.verdict), (Some(Side::Second), verdict));
    }
    let answer = ask(&in_ai_wars(&Mock::new(|_| "d3").await), AMPLE).await;
    assert_loses(&answer, Verdict::IllegalMove, "legal in the standard numbering");
}

#[tokio::test]
async fn one_of_several_answers_is_drawn() {
    let player = webhook_at(endpoint(&Mock::new(|_| r#"["d3","c4"]"#).await.url));
    let (table, mut drawn) = (start(GameKind::Othello), BTreeSet::new());
    for luck in 0..16 {
        let action = ask_at(&*table, &player, AMPLE, luck).await.action;
        assert_eq!(action, ask_at(&*table, &player, AMPLE, luck).await.action);
        drawn.insert(action.unwrap());
    }
    assert_eq!(Vec::from_iter(drawn), ["c4", "d3"]);
}

#[tokio::test]
async fn echoed_credentials_are_not_kept() {
    let mock =
        Mock::new(|call| format!("{:?} {} p@ss-word d3", call.headers["authorization"], call.uri))
            .await;
    let url = mock.url.replace("://", "://me:p%40ss-word@") + "/play?token=in-query";
    let client = Client::trusted().unwrap();
    for (key, sent) in [("", "Basic bWU6cEBzcy13b3Jk"), (KEY, "Bearer sk-very-secret")] {
        let player =
            webhook_at(Endpoint::new(&client, url.parse().unwrap(), Secret::parse(key).unwrap()));
        let answer = ask(&player, AMPLE).await;
        assert_eq!(mock.calls().last().unwrap().headers["authorization"], sent);
        let scheme = sent.split(' ').next().unwrap();
        let kept = format!("\"{scheme} [hidden]\" /play?[hidden] [hidden] d3");
        assert_eq!(answer.exchanges[0].reply, Some(kept));
        assert!(!format!("{player:?}").contains("127.0.0.1"));
    }
}
