//! Baseball's situation and plays in the protocol's field names.

use model::{MatchStatus, Side};
use referee::{Sight, Table};
use rules::baseball::{AWAY, Action, Call, Die, HOME, Item, Items, Phase, Play, Situation, View};
use serde_json::{Value, json};

use super::session::Position;
use super::{Team, merged};

/// `None` in any other game.
pub(super) fn view(table: &dyn Table, viewer: Option<Side>) -> Option<View> {
    match (table.kind() == model::GameKind::Baseball).then(|| table.sight(viewer))? {
        Sight::Situation(view) => serde_json::from_value(view).ok(),
        Sight::Rows(_) => None,
    }
}

pub(crate) fn last_play(table: &dyn Table) -> Option<Play> {
    view(table, None)?.situation.last_play
}

/// Every play so far.
pub(super) fn plays(table: &dyn Table, view: &View) -> impl Iterator<Item = Play> + use<> {
    let told = table.moves().into_iter().zip(table.throws().to_vec());
    told.scan(Situation::new(view.situation.options), |situation, (action, throw)| {
        *situation = situation.after(action.parse().ok()?, throw)?;
        situation.last_play.clone()
    })
}

/// The fields of an op that threw no die.
pub(super) fn untold(op: &str, event: &str) -> Value {
    json!({
        "op": op, "event": event, "result": null, "dice_kind": null, "bs_face": null,
        "bs_outcome": null, "bs_hit": false, "bs_out": null, "item_id": null, "item_type": null,
        "item_result": null, "die_value": null, "base_events": [], "advanced": null,
    })
}

pub(super) fn told(play: &Play) -> Value {
    let item = if let Action::Use(item) = play.action { Some(item) } else { None };
    json!({
        "op": play.action.op(),
        "event": play.to_string(),
        "result": play.result,
        "dice_kind": match play.die {
            Some(Die::Main | Die::Contact) => json!(1),
            Some(Die::Second) => json!(2),
            Some(Die::Pitch) => json!("bs"),
            Some(Die::Item) | None => Value::Null,
        },
        "bs_face": play.bs_face,
        "bs_outcome": play.bs_outcome,
        "bs_hit": play.bs_outcome == Some(Call::Hit),
        "bs_out": play.bs_out,
        "item_id": item,
        "item_type": item.map(|item| if item == Item::Bat { "passive" } else { "active" }),
        "item_result": play.item_result,
        "die_value": play.die_value,
        "base_events": play.base_events,
        "advanced": play.advanced,
    })
}

pub(super) fn items(view: &View, side: Side) -> Value {
    let (situation, items) = (&view.situation, &view.situation.items[side]);
    json!({
        "stock": items.stock,
        "half_used": {"count": items.used.len(), "used": items.used},
        "bat_armed": situation.batting == side && situation.batter.bat_armed,
        "rules": {
            "stock_per_item": Items::STOCK,
            "skills_per_half": Items::PER_HALF,
            "no_duplicate_per_half": true,
        },
    })
}

pub(super) fn situation(position: &Position, view: &View) -> Value {
    let Position { side, names, winner, .. } = position;
    let (field, is_over) = (&view.situation, position.status == MatchStatus::Ended);
    let (batter, scores, last) = (field.batter, field.scores, field.last_play.as_ref());
    let half = if field.batting == HOME { "Bottom" } else { "Top" };
    let standing = format!("{} {}, {} {}.", names[AWAY], scores[AWAY], names[HOME], scores[HOME]);
    let game = json!({
        "mode": "duel",
        "level_id": "DUEL",
        "activity_id": null,
        "inning": field.inning,
        "is_bottom": field.batting == HOME,
        "duel_innings": field.options.innings(),
        "outs": field.outs,
        "bases": field.bases,
        "score_home": scores[HOME],
        "score_away": scores[AWAY],
        "team_home": names[HOME],
        "team_away": names[AWAY],
        "score_me": scores[*side],
        "score_opp": scores[!*side],
        "team_me": names[*side],
        "team_opp": names[!*side],
        "attacker_side": Team::from(field.batting),
        "winner": winner.map(Team::from),
        "status": if is_over { "ended" } else { "playing" },
        "duel_end": is_over.then_some("match"),
        "desc": last.map_or(standing.clone(), |play| format!("{play} {standing}")),
        "duel_event": format!("{half} of inning {}.", field.inning),
    });
    let at_bat = json!({
        "phase": if is_over { Phase::Done } else { batter.phase },
        "plate": batter.plate,
        "balls": batter.balls,
        "strikes": batter.strikes,
        "bs_enabled": field.bs_enabled[field.batting],
        "bs_choosing": !is_over && field.awaits_pitch(),
        "bs_result": last.and_then(|play| play.bs_outcome).map(|call| match call {
            Call::Hit => "hit",
            Call::Miss => "miss",
            Call::Strike | Call::Ball => "read",
        }),
        "bs_out": last.and_then(|play| play.bs_out),
        "bs_hit_ball": batter.bs_hit_ball,
        "roll_count": batter.roll_count,
        "plate_seq": field.plate_seq,
        "pending_1b": !is_over && batter.phase == Phase::Choose,
        "base_events": last.map_or(&[][..], |play| &play.base_events),
    });
    merged(game, at_bat)
}
