//! Peers that fail below the level of moves, and addresses that may not be called.

use axum::http::StatusCode;
use axum::response::IntoResponse;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::mock::{self, Mock};
use crate::*;

const D3: &[u8] = b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nd3";

async fn read_request(stream: &mut TcpStream) -> std::io::Result<()> {
    while stream.read_u8().await? != b'}' {}
    Ok(())
}

/// A webhook that is handed each connection once its first request is in.
async fn raw<F>(serve: impl Fn(TcpStream) -> F + Copy + Send + 'static) -> Player
where
    F: Future<Output = std::io::Result<()>> + Send + 'static,
{
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let player = webhook_at(endpoint(&listener.local_addr().unwrap().to_string()));
    tokio::spawn(async move {
        while let Ok((mut stream, _)) = listener.accept().await {
            tokio::spawn(async move {
                read_request(&mut stream).await?;
                serve(stream).await
            });
        }
    });
    player
}

#[tokio::test]
async fn hanging_and_trickling_run_out_of_time() {
    let hangs = raw(async |mut stream| read_request(&mut stream).await).await;
    let trickles = raw(async |mut stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\nd3").await?;
        loop {
            stream.write_all(b" ").await?;
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    });
    for player in [hangs, trickles.await] {
        assert_loses(&ask(&player, Duration::from_millis(200)).await, Verdict::TimeLimit, "0.2 s");
    }
}

#[tokio::test]
async fn a_flood_is_cut_short() {
    let announced = raw(async |mut stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 100000000\r\n\r\n").await?;
        read_request(&mut stream).await
    });
    let endless = raw(async |mut stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
        loop {
            stream.write_all(&[b' '; 8192]).await?;
        }
    });
    for player in [announced.await, endless.await] {
        assert_loses(&ask(&player, AMPLE).await, Verdict::OutputLimit, "1 MiB");
    }
    let largest = Mock::new(|_| " ".repeat(referee::REPLY_LIMIT - 2) + "d3").await;
    assert_eq!(ask(&webhook_at(endpoint(&largest.url)), AMPLE).await.action.unwrap(), "d3");
}

#[tokio::test]
async fn dying_loses() {
    let silent = raw(async |_| Ok(())).await;
    assert_loses(&ask(&silent, AMPLE).await, Verdict::Crashed, "without an HTTP reply");
    let midway = raw(async |mut stream| stream.write_all(&D3[..D3.len() - 1]).await).await;
    assert_loses(&ask(&midway, AMPLE).await, Verdict::Crashed, "broke off");
    let (_held, url) = closed_port();
    let answer = ask(&webhook_at(endpoint(&url)), AMPLE).await;
    assert_loses(&answer, Verdict::Unreachable, "could not be reached");
}

#[tokio::test]
async fn kept_connections_that_the_peer_gave_up_cost_no_game() {
    let player = raw(async |mut stream| {
        stream.write_all(D3).await?;
        read_request(&mut stream).await
    })
    .await;
    // Several at once, so that the pool holds more than one such connection.
    tokio::join!(ask(&player, AMPLE), ask(&player, AMPLE), ask(&player, AMPLE));
    let answer = ask(&player, AMPLE).await;
    assert_eq!((answer.action.as_deref(), answer.calls), (Ok("d3"), 2));
}

#[tokio::test]
async fn an_error_status_has_its_verdict_and_a_private_detail() {
    for (status, verdict, calls) in [
        (500, Verdict::Crashed, 1),
        (401, Verdict::Unreachable, 1),
        (307, Verdict::Unreachable, 1),
        (429, Verdict::Unreachable, 3),
        (503, Verdict::Unreachable, 3),
    ] {
        let headers = [("retry-after", "0"), ("location", "/elsewhere")];
        let mock = Mock::new(move |_| {
            (StatusCode::from_u16(status).unwrap(), headers, format!("trace {KEY}"))
        })
        .await;
        let answer = ask(&webhook_at(endpoint(&mock.url)), AMPLE).await;
        assert_loses(&answer, verdict, &status.to_string());
        assert_eq!((answer.calls as usize, mock.calls().len()), (calls, calls));
        assert!(!format!("{:?}", answer.exchanges).contains("trace"));
        assert!(
            matches!(answer.action, Err(Fault::Agent { detail: Some(text), .. }) if text == "trace [hidden]")
        );
    }
}

#[tokio::test]
async fn a_busy_webhook_is_waited_for_within_the_move() {
    let mock = Mock::new(|call| match call.number % 2 {
        0 => (StatusCode::TOO_MANY_REQUESTS, [("retry-after-ms", "300")]).into_response(),
        _ => "d3".into_response(),
    })
    .await;
    let player = webhook_at(endpoint(&mock.url));
    let answer = ask(&player, AMPLE).await;
    assert_eq!((answer.action.as_deref(), answer.calls, answer.second_tries()), (Ok("d3"), 2, 0));
    assert!(answer.time >= Duration::from_millis(300));

    let mock = Mock::new(|_| (StatusCode::SERVICE_UNAVAILABLE, [("retry-after", "100")])).await;
    let answer = ask(&webhook_at(endpoint(&mock.url)), AMPLE).await;
    assert_loses(&answer, Verdict::Unreachable, "busy");
    assert_eq!(answer.calls, 1);
}

#[tokio::test]
async fn a_strangers_loopback_address_is_refused_unless_allowed() {
    let mock = Mock::new(mock::webhook).await;
    let port = mock.url.rsplit(':').next().unwrap();
    for (host, allowed, passes) in [
        ("127.0.0.1", vec![], false),
        ("localhost", vec![], false),
        ("[::ffff:127.0.0.1]", vec![], false),
        ("localhost", vec!["localhost:1".into()], false),
        ("localhost", vec![format!("localhost:{port}")], true),
        ("localhost", vec!["127.0.0.1".into()], true),
        ("127.0.0.1", vec![mock.url.clone()], true),
    ] {
        let allowed: Vec<_> = allowed.iter().map(|text: &String| text.parse().unwrap()).collect();
        let client = Client::guarded(&allowed).unwrap();
        let address = format!("http://{host}:{port}").parse().unwrap();
        let (checked, before) = (client.check(&address).await, mock.calls().len());
        let answer = ask(&webhook_at(Endpoint::new(&client, address, None)), AMPLE).await;
        assert_eq!(mock.calls().len() - before, usize::from(passes), "{host} {allowed:?}");
        if passes {
            assert!(checked.is_ok() && answer.action.is_ok());
        } else {
            assert!(checked.unwrap_err().to_string().contains("--allow-agent-host"));
            assert_loses(&answer, Verdict::Unreachable, "--allow-agent-host");
        }
    }
}
