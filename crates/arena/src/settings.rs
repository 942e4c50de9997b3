use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone)]
pub struct Settings {
    /// The folder for the SQLite file and the arena's keys.
    pub data: PathBuf,
    /// A database to use instead of the file in `data`.
    pub database: Option<String>,
    /// Built-in engine levels above this one are not entered.
    pub top_level: u8,
    /// How long a person may take over a move before the game is abandoned.
    pub patience: Duration,
    /// How long a counted pair stands before a new one may replace it.
    pub recount_after: Duration,
    /// Games between agents that this node plays at once.
    pub games_at_once: u32,
    /// Games and pairs that one address may start in an hour.
    pub games_an_hour: NonZeroU32,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            data: PathBuf::from("data"),
            database: None,
            top_level: u8::MAX,
            patience: Duration::from_hours(24),
            recount_after: Duration::from_hours(24),
            games_at_once: 2000,
            games_an_hour: const { NonZeroU32::new(1200).unwrap() },
        }
    }
}
