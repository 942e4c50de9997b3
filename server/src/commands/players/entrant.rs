//! A player as it is written on the command line.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use engine::{House, Searched};
use model::{CapField, Numbering};
use referee::{
    Address, Client, Endpoint, ModelServer, Player, Prompt, Protocol, Secret, Template,
    TextSettings, Webhook,
};
use rules::{GameKind, with_game};
use sandbox::{Build, Command};

#[derive(clap::Args)]
#[command(
    next_help_heading = "Outside players (in a match, an option marked ... is given once for both, or twice for A and B)"
)]
pub struct Settings {
    /// How it numbers Othello's rows
    #[arg(
        long,
        env = "OUTFLANK_NUMBERING",
        value_name = "NAME...",
        value_delimiter = ',',
        default_value = "standard"
    )]
    #[arg(value_parser = PossibleValuesParser::new(["standard", "ai_wars"]).try_map(|name| name.parse::<Numbering>()))]
    numbering: Vec<Numbering>,
    /// The environment variable that holds its key [default: OUTFLANK_LLM_KEY for a model,
    /// OUTFLANK_WEBHOOK_SECRET for a webhook]
    #[arg(long, env = "OUTFLANK_KEY_VAR", value_name = "NAME...", value_delimiter = ',')]
    key_var: Vec<String>,
    /// A model's prompt [default: the built-in one]
    #[arg(long, env = "OUTFLANK_PROMPT", value_name = "FILE...")]
    prompt: Vec<PathBuf>,
    /// How often a missing or illegal move is asked for again
    #[arg(long, env = "OUTFLANK_SECOND_TRIES", value_name = "N", default_value_t = TextSettings::default().second_tries)]
    second_tries: u8,
    /// Do not constrain a model's reply to the legal moves
    #[arg(long, env = "OUTFLANK_NO_SCHEMA", value_parser = BoolishValueParser::new())]
    no_schema: bool,
    /// The most tokens in a model's reply, reasoning included
    #[arg(long, env = "OUTFLANK_MAX_TOKENS", value_name = "N", default_value_t = Prompt::DEFAULT_MAX_TOKENS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_tokens: u32,
    /// The field in which that limit is sent
    #[arg(long, env = "OUTFLANK_CAP_FIELD", value_name = "NAME", default_value_t)]
    #[arg(value_parser = PossibleValuesParser::new(["auto", "max_tokens", "max_completion_tokens"]).try_map(|name| name.parse::<CapField>()))]
    cap_field: CapField,
    /// The search depth of an nboard: engine [default: its own]
    #[arg(long, env = "OUTFLANK_NBOARD_DEPTH", value_name = "N...", value_delimiter = ',')]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=60))]
    nboard_depth: Vec<u8>,
}

#[derive(Clone)]
pub struct Entrant {
    /// What records and the summary call it. An address is there without its credentials.
    pub name: String,
    pub kind: Kind,
}

/// A program becomes a player anew for each game.
#[derive(Clone)]
pub enum Kind {
    Player(Player),
    Source(Build),
    Command(Command),
    Guest(Command, Protocol),
}

impl Entrant {
    /// `index` is 0 for A and 1 for B.
    pub fn parse(
        text: &str,
        index: usize,
        game: GameKind,
        agents: &Settings,
        compile: impl FnOnce(&str) -> anyhow::Result<Build>,
    ) -> anyhow::Result<Entrant> {
        let text = text.trim();
        let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
        let house = match kind.to_ascii_lowercase().as_str() {
            "random" if rest.is_empty() => House::Random,
            "offensive" if rest.is_empty() => offered(House::Offensive, text, game)?,
            "defensive" if rest.is_empty() => offered(House::Defensive, text, game)?,
            "engine" => level(rest, game)?,
            "http" | "https" => return agents.webhook(text, index),
            "llm" => return agents.llm(rest, index, game),
            "cmd" => {
                let command = rest.parse().with_context(|| format!("cannot run \"{text}\""))?;
                return Ok(Entrant { name: text.into(), kind: Kind::Command(command) });
            }
            "gtp" => return guest(text, rest, Protocol::Gtp, game),
            "nboard" => {
                let depth = pick(&agents.nboard_depth, index, "--nboard-depth")?.copied();
                return guest(text, rest, Protocol::NBoard { depth }, game);
            }
            _ => return Ok(Entrant { name: text.into(), kind: Kind::Source(compile(text)?) }),
        };
        Ok(Entrant { name: text.to_ascii_lowercase(), kind: Kind::Player(Player::House(house)) })
    }

    pub fn house(&self) -> Option<House> {
        match self.kind {
            Kind::Player(Player::House(house)) => Some(house),
            _ => None,
        }
    }
}

impl Settings {
    fn webhook(&self, text: &str, index: usize) -> anyhow::Result<Entrant> {
        let address: Address = text.parse().context("the webhook's address")?;
        let name = address.to_string();
        let endpoint = self.endpoint(address, "OUTFLANK_WEBHOOK_SECRET", index)?;
        let webhook = Webhook { endpoint, settings: self.text(index)? };
        Ok(Entrant { name, kind: Kind::Player(Player::Webhook(Arc::new(webhook))) })
    }

    fn llm(&self, text: &str, index: usize, game: GameKind) -> anyhow::Result<Entrant> {
        // A model's name and an address's credentials may both hold an @.
        let at = text.split_once("://").map_or(text.find('@'), |(before, _)| before.rfind('@'));
        let at = at.filter(|&at| at > 0).context(
            "write a model as llm:MODEL@BASE_URL, such as llm:llama3.2@http://localhost:11434/v1",
        )?;
        let (model, base) = (&text[..at], &text[at + 1..]);
        let address = Address::of_model_server(base).context("the model server's address")?;
        let name = format!("llm:{model}@{address}");
        let template = match pick(&self.prompt, index, "--prompt")? {
            Some(path) => {
                let read = || {
                    anyhow::Ok(
                        crate::commands::input::read_text(path, Template::MAX_BYTES)?.parse()?,
                    )
                };
                read().with_context(|| format!("the prompt {}", path.display()))?
            }
            None => Template::default_text(game).parse()?,
        };
        let server = ModelServer::own(self.endpoint(address, "OUTFLANK_LLM_KEY", index)?);
        let prompt = Prompt {
            schema: !self.no_schema,
            max_tokens: self.max_tokens,
            cap_field: self.cap_field,
            settings: self.text(index)?,
            ..Prompt::new(server, model, template)
        };
        Ok(Entrant { name, kind: Kind::Player(Player::Prompt(Arc::new(prompt))) })
    }

    fn text(&self, index: usize) -> anyhow::Result<TextSettings> {
        let numbering = pick(&self.numbering, index, "--numbering")?.copied().unwrap_or_default();
        Ok(TextSettings { numbering, second_tries: self.second_tries })
    }

    /// Keys come from the environment, since any user of the machine can read a command line.
    fn endpoint(&self, address: Address, usual: &str, index: usize) -> anyhow::Result<Endpoint> {
        let (variable, key) = match pick(&self.key_var, index, "--key-var")?.map(String::as_str) {
            Some("") => ("", String::new()),
            // Not naming the variable: it may be the key itself, given by mistake.
            Some(name) => {
                (name, env::var(name).ok().context("--key-var names a variable that is not set")?)
            }
            None => (usual, env::var(usual).unwrap_or_default()),
        };
        let key = Secret::parse(&key).with_context(|| variable.to_owned())?;
        Ok(Endpoint::new(&Client::trusted().context("cannot set up HTTPS")?, address, key))
    }
}

/// One value is for both players; two are for A and B.
fn pick<'a, T>(values: &'a [T], index: usize, flag: &str) -> anyhow::Result<Option<&'a T>> {
    ensure!(values.len() <= 2, "{flag} takes one value for both players, or two for A and B");
    Ok(values.get(index).or(values.first()))
}

fn guest(name: &str, line: &str, protocol: Protocol, game: GameKind) -> anyhow::Result<Entrant> {
    ensure!(game == GameKind::Othello, "\"{name}\" can play only othello, not {game}");
    let command = line.parse().with_context(|| format!("cannot run \"{name}\""))?;
    Ok(Entrant { name: name.into(), kind: Kind::Guest(command, protocol) })
}

fn offered(house: House, name: &str, game: GameKind) -> anyhow::Result<House> {
    let is_offered = engine::house_players(game).iter().any(|player| player.house == house);
    ensure!(is_offered, "{game} has no {name} player: write random or engine:LEVEL");
    Ok(house)
}

fn level(text: &str, game: GameKind) -> anyhow::Result<House> {
    let levels = with_game!(game, G => G::LEVELS.len());
    if levels == 0 {
        bail!("{game} has no engine: play against random");
    }
    if let Some(ms) = text.to_ascii_lowercase().strip_suffix("ms") {
        ensure!(game == GameKind::Othello, "only othello's engine plays by the clock");
        let ms = ms.trim().parse().ok().filter(|ms| (1..=600_000).contains(ms));
        return ms.map(House::Timed).context("write a time from engine:1ms to engine:600000ms");
    }
    let level = text.parse().ok().filter(|&level| (1..=levels).contains(&usize::from(level)));
    level.map(House::Level).with_context(|| {
        format!("{game} has no engine level \"{text}\": write engine:1 to engine:{levels}")
    })
}
