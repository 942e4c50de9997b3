use axum::http::StatusCode;
use referee::Hub;
use serde_json::json;

use crate::mock::{self, Mock};
use crate::*;

fn hub(url: &str) -> Player {
    let agent = "https://app.near.ai/agents/a.near/bot/latest/run".parse().unwrap();
    let endpoint = endpoint(&format!("{url}/v1/"));
    Player::Hub(Arc::new(Hub { endpoint, agent, settings: Hub::SETTINGS }))
}

#[tokio::test]
async fn the_first_request_is_that_of_ai_wars() {
    let mock = Mock::new(|call| mock::hub(call, 2)).await;
    let answers = play_out(GameKind::Othello, &hub(&mock.url)).await;
    assert_eq!((answers[0].action.as_deref(), answers[0].calls), (Ok("e6"), 2));

    let empty = r#"[".",".",".",".",".",".",".","."]"#;
    let middle = r#"[".",".",".","0","X",".",".","."],[".",".",".","X","0",".",".","."]"#;
    let request = [
        r#"{"player":"X","turns_list":["e3","d6","c5","f4"],"#,
        &format!(r#""raw":[{empty},{empty},{empty},{middle},{empty},{empty},{empty}],"#),
        r#""board":"........\n........\n........\n...0X...\n...X0...\n........\n........\n........","#,
        r#""game":"othello","game_id":"g1","ply":0,"moves":[],"time_limit_ms":60000}"#,
    ];
    let calls = mock.calls();
    assert_eq!(
        calls[0].json(),
        json!({ "agent_id": "a.near/bot/latest", "new_message": request.concat() })
    );
    assert!(calls.iter().all(|call| call.headers["authorization"] == format!("Bearer {KEY}")));
}

#[tokio::test]
async fn messages_are_paged_through_up_to_a_limit() {
    // With 198 logs the second page is exactly full, and a third is empty.
    for (logs, calls) in [(150, 3), (198, 4)] {
        let mock = Mock::new(move |call| mock::hub(call, logs)).await;
        let answer = ask(&hub(&mock.url), AMPLE).await;
        assert_eq!((answer.exchanges[0].reply.as_deref(), answer.calls), (Some("e3"), calls));
    }
    let mock = Mock::new(|call| mock::hub(call, 1000)).await;
    assert_loses(&ask(&hub(&mock.url), AMPLE).await, Verdict::OutputLimit, "1,000 messages");
}

#[tokio::test]
async fn only_the_agents_own_faults_lose() {
    for (status, body, loss) in [
        (404, r#"{"detail":"not found"}"#, Some((Verdict::Unreachable, "knows no agent"))),
        (400, r#"{"detail":"prompt only"}"#, Some((Verdict::Unreachable, "400"))),
        (500, "Internal Server Error", Some((Verdict::Crashed, "500"))),
        (400, r#"{"status_code":400,"message":"sk-very-secret","data":null}"#, None),
        (401, r#"{"detail":"bad signature"}"#, None),
        (503, "", None),
        (200, "<html>", None),
    ] {
        let mock = Mock::new(move |_| {
            (StatusCode::from_u16(status).unwrap(), [("retry-after", "0")], body)
        })
        .await;
        let answer = ask(&hub(&mock.url), AMPLE).await;
        match loss {
            Some((verdict, words)) => assert_loses(&answer, verdict, words),
            None => assert_void(&answer),
        }
    }
    let (_held, url) = closed_port();
    assert_void(&ask(&hub(&url), AMPLE).await);
}
