//! A player as it is written on the command line.

use anyhow::{Context, bail};
use engine::{House, Searched};
use referee::Player;
use rules::{GameKind, with_game};

use super::Args;

#[derive(Clone)]
pub struct Entrant {
    /// What records and the summary call it.
    pub name: String,
    pub player: Player,
}

impl Entrant {
    pub fn parse(text: &str, args: &Args) -> anyhow::Result<Entrant> {
        let text = text.trim();
        let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
        let player = match kind.to_ascii_lowercase().as_str() {
            "random" if rest.is_empty() => Player::House(House::Random),
            "engine" => Player::House(level(rest, args.game)?),
            _ => bail!("\"{text}\" is not a player: write random or engine:LEVEL"),
        };
        Ok(Entrant { name: text.to_owned(), player })
    }

    pub fn house(&self) -> Option<House> {
        match self.player {
            Player::House(house) => Some(house),
        }
    }
}

fn level(text: &str, game: GameKind) -> anyhow::Result<House> {
    let levels = with_game!(game, G => G::LEVELS.len());
    if levels == 0 {
        bail!("{game} has no engine: play against random");
    }
    let level = text.parse().ok().filter(|&level| (1..=levels).contains(&usize::from(level)));
    level.map(House::Level).with_context(|| {
        format!("{game} has no engine level \"{text}\": write engine:1 to engine:{levels}")
    })
}
