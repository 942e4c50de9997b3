//! `act`: one op becomes one move of the game's own notation.

use model::MatchStatus;
use rules::baseball::{Action, Item, ItemRefusal, Items, Style};
use serde_json::{Value, json};

use super::request::Request;
use super::session::{Position, Session};
use super::{Answer, Refusal, Team, baseball, merged, refusal};
use crate::games::{LogRow, follow_up};
use crate::rooms::StoredRoom;
use crate::{Arena, tokens};

/// An op with its arguments, none of them judged yet.
struct Op {
    name: Option<String>,
    expect_version: Option<i64>,
    item_id: Option<String>,
    bs_enabled: Option<bool>,
    pitch: Option<String>,
    action: Option<String>,
}

fn detailed(reason: &'static str, detail: &str, message: impl Into<String>) -> Refusal {
    refusal(reason, message).with(json!({"reason_detail": detail}))
}

impl Op {
    fn read(request: &mut Request) -> Answer<Op> {
        // Obsolete, and still sent by some clients.
        request.take::<Value>("session")?;
        Ok(Op {
            name: request.take::<String>("op")?.filter(|op| !op.is_empty()),
            expect_version: request.take("expect_version")?,
            item_id: request.take("item_id")?,
            bs_enabled: request.take("bs_enabled")?,
            pitch: request.take("pitch")?,
            action: request.take("move")?,
        })
    }

    /// The move that it stands for. The protocol fixes the order of these checks.
    fn judge(&self, position: &Position) -> Answer<String> {
        let op = self.name.as_deref().ok_or_else(|| refusal("missing_op", "Send an `op`."))?;
        if self.expect_version.is_some_and(|version| version != position.version() as i64) {
            return Err(refusal("version_conflict", "The game has moved on. Read state again."));
        }
        if !position.allowed().iter().any(|allowed| allowed == op) {
            return Err(not_allowed(op, position));
        }
        let lacking = |field| refusal("bad_request", format!("The op {op} needs `{field}`."));
        Ok(match (op, &position.view) {
            ("move", _) => {
                let action = self.action.as_deref().ok_or_else(|| lacking("move"))?.trim();
                if let Some(why) = position.table.objection(position.side, action) {
                    let message = format!("{action:.24} is not legal: {why}.");
                    return Err(illegal(op, "illegal_move", message, position));
                }
                action.to_owned()
            }
            ("set_bs", _) => {
                Action::SetMode(self.bs_enabled.ok_or_else(|| lacking("bs_enabled"))?).to_string()
            }
            ("set_pitch", _) => {
                let style = self.pitch.as_deref().and_then(|style| style.parse::<Style>().ok());
                let unknown = || refusal("invalid_pitch", "`pitch` is bbb, bb, bs, ss or sss.");
                Action::SetPitch(style.ok_or_else(unknown)?).to_string()
            }
            ("item", Some(view)) => {
                let item = self.item_id.as_deref().and_then(|id| id.parse::<Item>().ok());
                let unknown = "`item_id` is bat, steal, sac, mist, lun or ling.";
                let usable =
                    item.ok_or_else(|| refusal("invalid_item", unknown)).and_then(|item| {
                        view.situation.check_item(item).map(|()| item).map_err(item_refusal)
                    });
                let usable =
                    usable.map_err(|refused| refused.with(json!({"items": position.items()})));
                Action::Use(usable?).to_string()
            }
            _ => op.to_owned(),
        })
    }
}

fn item_refusal(why: ItemRefusal) -> Refusal {
    let message = format!("That item cannot be used: {}.", why.message());
    match why {
        ItemRefusal::OutOfStock => detailed("invalid_item", "out_of_stock", message),
        ItemRefusal::AlreadyUsed => detailed("invalid_item", "already_used", message),
        ItemRefusal::SkillsExhausted => detailed("condition_failed", "skills_exhausted", message),
        ItemRefusal::Unsuitable(_) => refusal("condition_failed", message),
    }
}

fn illegal(op: &str, detail: &str, message: String, position: &Position) -> Refusal {
    detailed("illegal_op", detail, message).with(json!({
        "op": format!("{op:.40}"),
        "situation": position.situation(),
        "to_move": position.to_move().map(Team::from),
        "items": position.items(),
    }))
}

fn not_allowed(op: &str, position: &Position) -> Refusal {
    let is_exhausted = position.view.as_ref().is_some_and(|view| {
        let situation = &view.situation;
        situation.is_between_plays() && situation.items[position.side].used.len() >= Items::PER_HALF
    });
    let (detail, message) = match op {
        _ if position.status != MatchStatus::Live => {
            ("match_not_live", "The match is not in play.")
        }
        "set_pitch" => (
            "phase_mismatch",
            "The fielding side picks a style once a half, before its first pitch.",
        ),
        _ if position.to_move() != Some(position.side) => ("not_your_turn", "Wait for my_turn."),
        "duel_half_start" => ("not_half_end", "The arena starts each half by itself."),
        "item" if is_exhausted => ("skills_exhausted", "Three items have been used in this half."),
        _ => ("phase_mismatch", "Send one of the ops in `allowed`."),
    };
    illegal(op, detail, message.into(), position)
}

impl Arena {
    pub(super) async fn duel_act(&self, request: &mut Request) -> Answer {
        let mut session = self.session(request).await?;
        let (op, side) = (Op::read(request), session.side);
        let request_id = request.take::<Value>("request_id")?.filter(|id| id != "");
        let request_id = request_id.map(|id| tokens::fingerprint(&id.to_string())[..32].to_owned());
        loop {
            let (room, log) = (&session.room, self.log_of(&session.room.game.id).await?);
            let is_repeat = |row: &LogRow| {
                row.request.is_some() && row.request == request_id && row.side == side
            };
            if let Some((seq, last)) =
                log.iter().position(is_repeat).zip(log.iter().rposition(is_repeat))
            {
                return Ok(self.acted(&session, &*room.game.table_after(&log[..=last])?, seq));
            }
            let mut table = room.game.table_after(&log)?;
            let is_stopped = log.last().is_some_and(|row| row.played().is_none());
            if !is_stopped || room.status() == MatchStatus::Ended {
                let position = Position::of(self, room, &*table, side);
                let judged = match (&op, &room.closed_reason) {
                    (Err(unreadable), _) => Err(unreadable.clone()),
                    (_, Some(_)) => Err(refusal("room_closed", "The room is closed.")),
                    (Ok(op), None) => op.judge(&position),
                };
                let standing =
                    || json!({"allowed": position.allowed(), "version": position.version()});
                let action = judged.map_err(|refused| refused.with(standing()))?;
                let seq = table.seq();
                table.play(side, &action).map_err(crate::Error::internal)?;
                let style = op.as_ref().ok().and_then(|op| op.pitch.as_ref());
                follow_up(
                    &mut *table,
                    side,
                    style.map(|style| format!("set_pitch:{style}")).as_deref(),
                );
                if self.commit_sent(&room.game, &*table, seq, side, request_id.as_deref()).await? {
                    return Ok(self.acted(&session, &*table, seq));
                }
            }
            // Somebody else moved the game on first.
            session.room = StoredRoom::read(&self.store, &room.live_id).await?;
        }
    }

    /// The reply to the op at `seq`, from the table as it stood just after. A repeat gets the same.
    fn acted(&self, session: &Session, table: &dyn referee::Table, seq: usize) -> Value {
        let position = Position::as_it_was(self, &session.room, table, session.side);
        let action = table.log_from(seq).swap_remove(0).action;
        let told = match (&position.view, action.parse()) {
            (Some(_), Ok(Action::SetPitch(_))) => {
                baseball::untold("set_pitch", "The style is set.")
            }
            (Some(view), _) => json!(view.situation.last_play.as_ref().map(baseball::told)),
            (None, _) => merged(
                baseball::untold(
                    "move",
                    &format!("{} plays {action}.", position.names[session.side]),
                ),
                json!({"move": action, "advanced": table.to_move().is_none().then_some("match")}),
            ),
        };
        merged(merged(session.echo(), told), position.fields())
    }
}
