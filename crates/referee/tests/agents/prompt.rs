use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use model::CapField;
use referee::{Address, ModelServer, Prompt, Template};
use serde_json::json;

use crate::mock::{self, Call, Mock, completion};
use crate::*;

fn own(url: &str) -> ModelServer {
    ModelServer::own(endpoint(Address::of_model_server(url).unwrap().as_str()))
}

fn house(url: &str) -> ModelServer {
    ModelServer::house(endpoint(&format!("{url}/v1")), 1)
}

fn prompt(server: ModelServer, model: &str) -> Prompt {
    Prompt::new(server, model, Template::default_text(GameKind::Othello).parse().unwrap())
}

fn player(server: ModelServer) -> Player {
    Player::Prompt(Arc::new(prompt(server, "llama3.2")))
}

fn is_ping(call: &Call) -> bool {
    call.json()["max_tokens"] == 1
}

#[tokio::test]
async fn it_sends_the_preview_with_a_schema() {
    let mock = Mock::new(mock::model_server).await;
    let answers = play_out(GameKind::Othello, &player(own(&mock.url))).await;
    assert!(answers.iter().all(|answer| (answer.calls, answer.tokens) == (1, 10)));

    let template = prompt(own(&mock.url), "").template;
    let preview =
        template.preview(&*start(GameKind::Othello), model::Side::First, Default::default(), AMPLE);
    let schema = json!({
        "type": "object",
        "properties": { "move": { "type": "string", "enum": ["d3", "c4", "f5", "e6"] } },
        "required": ["move"],
        "additionalProperties": false,
    });
    let expected = json!({
        "model": "llama3.2",
        "messages": [{ "role": "user", "content": preview }],
        "stream": false,
        "max_tokens": 4096,
        "response_format": {
            "type": "json_schema",
            "json_schema": { "name": "move", "strict": true, "schema": schema },
        },
    });
    let call = &mock.calls()[0];
    assert_eq!((call.uri.path(), call.json()), ("/v1/chat/completions", expected));
    assert_eq!(answers[0].exchanges[0].request, preview);
}

#[tokio::test]
async fn reasoning_is_kept_but_never_played() {
    let mock = Mock::new(|call| match call.number {
        0 => completion(json!({ "content": null, "reasoning": "d3" }), "length"),
        1 => completion(json!({ "content": null, "refusal": "Not even d3." }), "stop"),
        _ => completion(json!({ "content": "d3?</think>f5", "reasoning_content": "c4" }), "stop"),
    })
    .await;
    let prompt = Prompt {
        schema: false,
        max_tokens: 9,
        cap_field: CapField::MaxCompletionTokens,
        ..prompt(own(&mock.url), "m")
    };
    let answer = ask(&Player::Prompt(Arc::new(prompt)), AMPLE).await;
    assert_eq!((answer.action.as_deref(), answer.calls, answer.tokens), (Ok("f5"), 3, 30));
    let thoughts: Vec<_> = answer.exchanges.iter().map(|e| e.reasoning.as_deref()).collect();
    assert_eq!(thoughts, [Some("d3"), None, Some("c4")]);
    assert!(answer.exchanges[1].request.contains("cut off by the token limit"));
    assert_eq!(answer.exchanges[1].error.as_deref(), Some("The model refused to answer."));
    let sent = mock.calls()[0].json();
    assert!(
        sent["max_completion_tokens"] == 9
            && sent.get("max_tokens").or(sent.get("response_format")).is_none()
    );
}

#[tokio::test]
async fn errors_lose_except_for_outages_of_the_house() {
    use Verdict::{Crashed, Unreachable};
    let overlong = r#"{"error":{"code":400,"type":"exceed_context_size_error"}}"#;
    for (status, body, calls, verdict, words, voids) in [
        (408, "", 3, Unreachable, "408", true),
        (409, "", 3, Unreachable, "409", true),
        (500, r#"{"error":"out of memory"}"#, 3, Crashed, "500", true),
        (200, r#"{"error":{"code":502,"message":"provider"}}"#, 3, Unreachable, "502", true),
        (429, r#"{"error":{"code":"insufficient_quota"}}"#, 1, Unreachable, "no credit", true),
        (401, "Wrong key sk-very-secret", 1, Unreachable, "Check the key", true),
        (404, "", 1, Unreachable, "model's name", true),
        (200, "<html>", 1, Unreachable, "expected protocol", true),
        (400, overlong, 1, Unreachable, "context", false),
        (400, "", 1, Unreachable, "schema", false),
    ] {
        let mock = Mock::new(move |call| match is_ping(&call) {
            true => mock::model_server(call).into_response(),
            false => (StatusCode::from_u16(status).unwrap(), [("retry-after", "0")], body)
                .into_response(),
        })
        .await;
        let answer = ask(&player(own(&mock.url)), AMPLE).await;
        assert_loses(&answer, verdict, words);
        assert_eq!(answer.calls, calls, "{status} {body}");

        let answer = ask(&player(house(&mock.url)), AMPLE).await;
        if voids {
            assert_void(&answer)
        } else {
            assert_loses(&answer, verdict, words)
        }
        assert_eq!(answer.calls, calls + 1);
    }
    let (_held, url) = closed_port();
    assert_void(&ask(&player(house(&url)), AMPLE).await);
}

#[tokio::test]
async fn loading_queueing_and_a_busy_house_are_off_the_clock() {
    let limit = Duration::from_secs(1);
    let mock = Mock::slow(move |call| async move {
        let busy = |ms| (StatusCode::SERVICE_UNAVAILABLE, [("retry-after-ms", ms)]).into_response();
        match call.number {
            0..4 => return busy("0"),
            4 => tokio::time::sleep(limit).await,
            5 => return busy("1000"),
            _ => {}
        }
        mock::model_server(call).into_response()
    })
    .await;
    let server = house(&mock.url);
    let llama = player(server.clone());
    let (first, second) = tokio::join!(ask(&llama, limit), ask(&llama, limit));
    assert_eq!((first.action.as_deref(), first.calls, first.tokens), (Ok("d3"), 7, 20));
    assert_eq!((second.action.as_deref(), second.calls), (Ok("d3"), 1));

    let other = Player::Prompt(Arc::new(prompt(server, "deepseek-r1")));
    assert_eq!(ask(&other, limit).await.calls, 2);
    let pings: Vec<_> = mock.calls().into_iter().filter(is_ping).map(|call| call.number).collect();
    assert_eq!(pings, [0, 1, 2, 3, 4, 8]);
}

#[tokio::test]
async fn a_slow_house_model_loses_but_a_hung_server_voids() {
    let stuck = |lists: bool| {
        Mock::slow(move |call| async move {
            if !(is_ping(&call) || lists && call.body.is_empty()) {
                std::future::pending::<()>().await;
            }
            mock::model_server(call).into_response()
        })
    };
    let limit = Duration::from_millis(100);
    assert_loses(
        &ask(&player(house(&stuck(true).await.url)), limit).await,
        Verdict::TimeLimit,
        "0.1 s",
    );
    assert_void(&ask(&player(house(&stuck(false).await.url)), limit).await);
}

#[tokio::test]
async fn a_server_lists_its_models() {
    let models = own(&Mock::new(mock::model_server).await.url).models().await.unwrap();
    assert!(models.has("llama3.2") && models.has("llama3.2:latest") && !models.has("llama3"));
    let bare = Mock::new(|_| Json(json!({ "object": "list", "data": null }))).await;
    assert!(own(&bare.url).models().await.unwrap().0.is_empty());
    assert!(own(&Mock::new(|_| "<html>").await.url).models().await.is_err());
}

#[tokio::test]
#[ignore = "needs a model server: set OUTFLANK_TEST_MODEL_SERVER to its address"]
async fn a_real_model_plays_a_pair_of_games() {
    let url = std::env::var("OUTFLANK_TEST_MODEL_SERVER").expect("OUTFLANK_TEST_MODEL_SERVER");
    let address = Address::of_model_server(&url).unwrap();
    let server = ModelServer::house(Endpoint::new(&Client::trusted().unwrap(), address, None), 1);
    let model = match std::env::var("OUTFLANK_TEST_MODEL") {
        Ok(model) => model,
        Err(_) => server.models().await.unwrap().0.remove(0),
    };
    let agent = Player::Prompt(Arc::new(prompt(server, &model)));
    let random = Player::House(engine::House::Random);
    for seat in model::Side::BOTH {
        let (mut table, mut calls, mut tokens, mut tries) = (start(GameKind::Othello), 0, 0, 0);
        while let Some(side) = table.to_ask() {
            let player = if side == seat { &agent } else { &random };
            let answer = ask_at(&*table, player, 10 * AMPLE, 1).await;
            assert!(answer.action.is_ok(), "{answer:?}");
            answer.apply(&mut *table, side).unwrap();
            (calls, tokens, tries) =
                (calls + answer.calls, tokens + answer.tokens, tries + answer.second_tries());
        }
        let scores = table.scores().0;
        println!(
            "{model} as {seat}: {scores:?}, {calls} calls, {tries} second tries, {tokens} tokens"
        );
        assert!(tokens > 0);
    }
}
