//! The NBoard protocol, version 2.

use super::{Failure, Session};
use crate::Entry;

const START: &str = "(;GM[Othello]PC[Outflank]PB[black]PW[white]RE[?]TI[15:00]TY[8]\
    BO[8 ---------------------------O*------*O--------------------------- *];)";

/// Passes must be sent, or the engine answers for the wrong side.
pub async fn tell(
    session: &mut Session,
    news: &[Entry<String>],
    is_new: bool,
    depth: Option<u8>,
) -> Result<(), Failure> {
    if is_new {
        session.say("nboard 2").await;
        if let Some(depth) = depth {
            session.say(&format!("set depth {depth}")).await;
        }
        session.say(&format!("set game {START}")).await;
    }
    for Entry { action, .. } in news {
        let action = if action == "pass" { "PA" } else { &action.to_ascii_uppercase() };
        session.say(&format!("move {action}")).await;
    }
    // Nothing else is acknowledged, so this tells when the engine has caught up.
    let number = session.known.len() + 1;
    session.say(&format!("ping {number}")).await;
    let pong = format!("pong {number}");
    Ok(session.hear(|line| (line == pong).then_some(())).await?)
}

/// The answer is `=== move/value/time`. Edax puts spaces for the slashes.
pub async fn choose(session: &mut Session) -> Result<String, Failure> {
    session.say("go").await;
    let chosen = session.hear(|line| {
        let action = line.strip_prefix("===")?.trim_start().split(['/', ' ']).next()?;
        Some(if action.eq_ignore_ascii_case("pa") { "pass" } else { action }.to_owned())
    });
    Ok(chosen.await?)
}
