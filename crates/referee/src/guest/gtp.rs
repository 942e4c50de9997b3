//! The Go Text Protocol, as Othello engines speak it.

use model::Verdict;
use rules::Side;

use super::{Failure, Session};
use crate::Entry;

/// Passes are left out: engines infer them, and `gtp-rhino` refuses one.
pub async fn tell(
    session: &mut Session,
    news: &[Entry<String>],
    is_new: bool,
) -> Result<(), Failure> {
    if is_new {
        command(session, "boardsize 8").await?;
        command(session, "clear_board").await?;
    }
    for Entry { side, action } in news.iter().filter(|entry| entry.action != "pass") {
        command(session, &format!("play {} {action}", colour(*side))).await?;
    }
    Ok(())
}

pub async fn choose(session: &mut Session, side: Side) -> Result<String, Failure> {
    let reply = command(session, &format!("genmove {}", colour(side))).await?;
    if reply.eq_ignore_ascii_case("resign") {
        return Err(Failure(Verdict::Resigned, "resigned".into()));
    }
    Ok(reply)
}

fn colour(side: Side) -> &'static str {
    match side {
        Side::First => "black",
        Side::Second => "white",
    }
}

/// A reply starts with `=`, or with `?` if it is a refusal.
async fn command(session: &mut Session, line: &str) -> Result<String, Failure> {
    session.say(line).await;
    let reply = session.hear(|reply| match reply.split_at_checked(1)? {
        ("=", text) => Some(Some(text.trim().to_owned())),
        ("?", _) => Some(None),
        _ => None,
    });
    reply.await?.ok_or_else(|| Failure(Verdict::NoMove, format!("refused \"{line}\"")))
}
