//! Numbers and results as the pages say them.

use model::{AgentKind, HostedGame, Millis, ProgramLimits, Purpose, Status, Verdict};

pub fn count(number: u32, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// In integers: printing a float would add its whole formatter to the WASM.
pub fn duration(ms: f32) -> String {
    let tenths = |tenths: u32, unit: &str| format!("{}.{} {unit}", tenths / 10, tenths % 10);
    match (ms * 10.0).round() as u32 {
        0 => "<0.1 ms".into(),
        short @ 1..100 => tenths(short, "ms"),
        100..9995 => format!("{} ms", ms.round() as u32),
        _ if (ms as u32).is_multiple_of(1000) => format!("{} s", ms as u32 / 1000),
        _ => tenths((ms / 100.0).round() as u32, "s"),
    }
}

/// To one decimal, likewise in integers.
pub fn discs(discs: f32) -> String {
    let tenths = (discs * 10.0).round() as u32;
    format!("{}.{}", tenths / 10, tenths % 10)
}

pub fn ago(then: Millis, now: Millis) -> String {
    match ((now - then).max(0) / 60_000) as u32 {
        0 => "just now".into(),
        minutes @ 1..60 => format!("{minutes} min ago"),
        minutes @ 60..1440 => format!("{} h ago", minutes / 60),
        minutes => format!("{} ago", count(minutes / 1440, "day")),
    }
}

/// A time that is running out.
pub fn countdown(ms: Millis) -> String {
    match (ms.max(0) / 1000) as u32 {
        seconds @ 0..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds @ 3600..172_800 => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
        seconds => count(seconds / 86_400, "day"),
    }
}

/// A length of time, in the largest unit that it is a whole number of.
pub fn span(seconds: u32) -> String {
    let mut units = [(86_400, "day"), (3600, "hour"), (60, "minute")].into_iter();
    let (unit, name) = units.find(|unit| seconds.is_multiple_of(unit.0)).unwrap_or((1, "second"));
    count(seconds / unit, name)
}

pub fn game(game: model::GameKind) -> &'static str {
    crate::boards::look(game).map_or("", |look| look.title)
}

/// A game's page, which is its room's if it has one.
pub fn address(game: &model::GameId, room: Option<&model::RoomId>) -> String {
    room.map_or(format!("/games/{game}"), |room| format!("/rooms/{room}"))
}

pub fn kind(kind: AgentKind) -> &'static str {
    match kind {
        AgentKind::House => "Engine",
        AgentKind::Prompt => "Prompt",
        AgentKind::Program => "Program",
        AgentKind::Webhook => "Webhook",
        AgentKind::NearHub => "NEAR hub",
        AgentKind::Pull => "Pull client",
    }
}

pub fn limits(ProgramLimits { time_ms, memory_mb, output_kb }: ProgramLimits) -> String {
    format!("{time_ms} ms of CPU time, {memory_mb} MB of memory and {output_kb} KB of output")
}

pub fn memory(kb: u32) -> String {
    if kb < 10_240 { format!("{kb} KB") } else { format!("{} MB", (kb + 512) / 1024) }
}

pub fn purpose(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Ladder => "Ladder",
        Purpose::Friendly => "Friendly",
        Purpose::Check => "Check",
        Purpose::Test => "Test",
        Purpose::Cup => "Cup",
    }
}

/// Why the loser lost, if not on the board.
pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ok => "played out",
        Verdict::Resigned => "resignation",
        Verdict::IllegalMove => "illegal move",
        Verdict::NoMove => "no move",
        Verdict::TimeLimit => "time limit",
        Verdict::MemoryLimit => "memory limit",
        Verdict::OutputLimit => "output limit",
        Verdict::Crashed => "crash",
        Verdict::Unreachable => "unreachable",
        Verdict::Abandoned => "abandoned",
        Verdict::Adjudicated => "behind at the time limit",
    }
}

/// The winner's score first, or else what decided the game.
pub fn margin(game: &HostedGame) -> String {
    let record = &game.record;
    let winner = record.winner.unwrap_or(model::Side::First);
    match (record.status, record.verdict) {
        (Status::Finished, Some(Verdict::Ok)) => {
            format!("{}–{}", record.scores[winner], record.scores[!winner])
        }
        (_, Some(other)) => verdict(other).into(),
        (status, None) => status.to_string(),
    }
}
