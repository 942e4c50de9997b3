//! The scoreboard, the diamond, the count and the die, as HTML. Nothing in it is anyone's text.

use rules::baseball::{AWAY, BaseEvent, HOME, Situation};

use super::Field;

/// The line score shows this many innings, the latest if there are more.
const INNINGS: u32 = 9;

const GROUND: &str = "<path class='grass' d='M50 76L-2 24V-2H102V24Z'/>\
    <path class='dirt' d='M50 75L17 42A36 36 0 0 1 83 42Z'/><circle class='dirt' cx='50' cy='69' r='7'/>\
    <path class='infield' d='M50 64L30 44L50 24L70 44Z'/><circle class='dirt' cx='50' cy='44' r='3.5'/>\
    <path class='chalk' d='M-2 17L50 69L102 17M75 44L50 19L25 44'/>\
    <path class='base' d='M75 41l3 3-3 3-3-3zM50 16l3 3-3 3-3-3zM25 41l3 3-3 3-3-3zM47.5 66.5h5v3l-2.5 2.5-2.5-2.5z'/>";

fn line_score(situation: &Situation) -> String {
    let (start, last) =
        (situation.options.start_inning(), situation.inning.max(situation.options.innings()));
    let innings = start.max((last + 1).saturating_sub(INNINGS))..=last;
    let mut table = String::from("<div class='innings'><p><b></b>");
    table.extend(innings.clone().map(|inning| format!("<i>{inning}</i>")));
    table += "<u>R</u></p>";
    for (side, name) in [(AWAY, "Away"), (HOME, "Home")] {
        table += &format!("<p><b>{name}</b>");
        for inning in innings.clone() {
            let is_now = situation.winner.is_none()
                && (inning, side) == (situation.inning, situation.batting);
            let runs = situation.line_score[side].get((inning - start) as usize);
            let (class, runs) = (if is_now { "now" } else { "" }, runs.map(u32::to_string));
            table += &format!("<i class='{class}'>{}</i>", runs.unwrap_or_default());
        }
        table += &format!("<u>{}</u></p>", situation.scores[side]);
    }
    table + "</div>"
}

/// Each runs from where the latest play found it.
fn runners(Field { situation, rolling }: &Field) -> String {
    let play =
        situation.last_play.as_ref().filter(|play| !rolling && play.side == situation.batting);
    let runs = play.iter().flat_map(|play| &play.base_events).filter_map(|event| match *event {
        BaseEvent::Advance { from, to } => Some((from, to)),
        _ => None,
    });
    let standing = situation.bases.runners().filter(|&base| runs.clone().all(|run| run.1 != base));
    let batter = situation.winner.is_none().then_some((0, 0));
    let runner = |(from, to): (u8, u8)| {
        format!("<circle class='runner on-{to}' r='3.6' style='--from:{from};--to:{to}'/>")
    };
    runs.clone().chain(standing.map(|base| (base, base))).chain(batter).map(runner).collect()
}

fn lamps(name: &str, lit: u8, all: u8) -> String {
    let lamps = "<i class='lit'></i>".repeat(lit.into()) + &"<i></i>".repeat((all - lit).into());
    format!("<p class='{name}'><b>{name}</b>{lamps}</p>")
}

fn die(Field { situation, rolling }: &Field) -> String {
    let play = situation.last_play.as_ref();
    let (class, face) = match play.map_or("", |play| play.throw()) {
        _ if *rolling => ("rolling", "?"),
        "" => return String::new(),
        "s0" => ("pitch", "Middle"),
        "s2" => ("pitch", "Corner"),
        "b1" => ("pitch", "Close"),
        "b2" => ("pitch", "Wide"),
        face @ ("OUT" | "DP") => ("bad", face),
        face => ("", face),
    };
    format!("<div class='die {class}'>{face}</div>")
}

pub(super) fn markup(field: &Field) -> String {
    let Situation { inning, outs, batter, bases, scores, batting, .. } = field.situation;
    let half = match field.situation.winner {
        Some(_) => "Final".into(),
        None => format!("{} {inning}", if batting == HOME { "Bottom" } else { "Top" }),
    };
    let manned: String = (bases.0.iter().zip([" first", " second", " third"]))
        .filter_map(|(&has_runner, base)| has_runner.then_some(base))
        .collect();
    let label = format!(
        "{half}. Away {}, home {}. Outs: {outs}. Count: {} and {}. Runners:{}.",
        scores[AWAY],
        scores[HOME],
        batter.balls,
        batter.strikes,
        if manned.is_empty() { " none" } else { &manned }
    );
    let count = lamps("balls", batter.balls, 3)
        + &lamps("strikes", batter.strikes, 2)
        + &lamps("outs", outs, 2);
    let bat = if batter.bat_armed { "<small>Big bat</small>" } else { "" };
    format!(
        "<div class='ballpark' data-batting='{batting}' role='img' aria-label='{label}'>{}\
         <div class='ground'><svg viewBox='0 0 100 78'>{GROUND}{}</svg><strong>{half}{bat}</strong>\
         <div class='count'>{count}</div>{}</div></div>",
        line_score(&field.situation),
        runners(field),
        die(field),
    )
}
