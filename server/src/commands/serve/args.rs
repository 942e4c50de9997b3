use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use arena::{NearSettings, Settings};
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use model::{GameKind, Language, ProgramLimits, Site};
use near::{Account, Network, Wallet};
use referee::{Address, AllowedHost, Secret};

use super::node::Running;
use crate::commands::game_parser;

/// In seconds.
const DECADE: u64 = 3650 * 86_400;

fn usual() -> Settings {
    Settings::default()
}

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on; 0.0.0.0:3000 opens the arena to your network
    #[arg(long, env = "OUTFLANK_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:3000")]
    pub listen: String,
    /// Take the visitor's address from the last entry of X-Forwarded-For
    #[arg(long, env = "OUTFLANK_BEHIND_PROXY", value_parser = BoolishValueParser::new())]
    pub behind_proxy: bool,
    /// The name at the top of every page
    #[arg(long, env = "OUTFLANK_SITE_NAME", value_name = "NAME", default_value_t = usual().site.name)]
    #[arg(value_parser = site_name)]
    site_name: String,
    /// A web or mailto: address, which every page links to as "Support"
    #[arg(long, env = "OUTFLANK_SUPPORT_LINK", value_name = "URL", value_parser = support_link)]
    support_link: Option<String>,
    #[command(flatten)]
    pub node: NodeArgs,
    #[command(flatten, next_help_heading = "Donations")]
    donations: Donations,
}

fn site_name(typed: &str) -> Result<String, &'static str> {
    let name = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    (1..=40).contains(&name.chars().count()).then_some(name).ok_or("a name has 1 to 40 characters")
}

fn support_link(typed: &str) -> Result<String, &'static str> {
    let link = url::Url::parse(typed)
        .ok()
        .filter(|link| matches!(link.scheme(), "https" | "http" | "mailto"));
    link.map(String::from).ok_or("it must start with https://, http:// or mailto:")
}

/// `none` is the one name that is no language's.
fn language_parser() -> impl TypedValueParser<Value = Option<Language>> {
    let names = Language::ALL.iter().map(<&str>::from).chain(["none"]);
    PossibleValuesParser::new(names).map(|name| name.parse().ok())
}

/// The settings of servers and workers alike.
#[derive(clap::Args)]
pub struct NodeArgs {
    /// The folder for the database and the arena's keys
    #[arg(long, env = "OUTFLANK_DATA", value_name = "DIR", default_value_os_t = usual().data)]
    pub data: PathBuf,
    /// A postgres:// or sqlite: address to use instead of the file in the data folder
    #[arg(long, env = "OUTFLANK_DATABASE", value_name = "URL", hide_env_values = true)]
    database: Option<String>,
    /// A private host, or HOST:PORT, that owners' agents may be on; may be repeated
    #[arg(long, env = "OUTFLANK_ALLOW_AGENT_HOST", value_name = "HOST", value_delimiter = ',')]
    allow_agent_host: Vec<AllowedHost>,
    #[command(flatten, next_help_heading = "Models")]
    models: Models,
    #[command(flatten, next_help_heading = "Games")]
    games: Games,
    #[command(flatten, next_help_heading = "Rooms")]
    rooms: Rooms,
    #[command(flatten, next_help_heading = "Limits")]
    limits: Limits,
    #[command(flatten, next_help_heading = "Several nodes")]
    sharing: Sharing,
    #[command(flatten, next_help_heading = "Logging and stopping")]
    pub running: Running,
}

#[derive(clap::Args)]
struct Sharing {
    /// The languages whose programs this node runs [default: all that it has]
    #[arg(long, env = "OUTFLANK_LANGUAGES", value_name = "LANGUAGE,…", value_delimiter = ',')]
    #[arg(value_parser = language_parser())]
    languages: Vec<std::option::Option<Language>>,
    /// Seconds for which this node may be silent before others take over its games
    #[arg(long, env = "OUTFLANK_LEASE", value_name = "SECONDS", default_value_t = usual().lease.as_secs())]
    #[arg(value_parser = value_parser!(u64).range(4..=600))]
    lease: u64,
    /// This node's connections to PostgreSQL for requests and games
    #[arg(long, env = "OUTFLANK_CONNECTIONS", value_name = "N", default_value_t = usual().connections)]
    #[arg(value_parser = value_parser!(u32).range(2..=1000))]
    connections: u32,
}

#[derive(clap::Args)]
struct Models {
    /// An OpenAI-compatible server whose models prompt agents may use
    #[arg(long, env = "OUTFLANK_MODEL_SERVER", value_name = "URL", hide_env_values = true)]
    #[arg(default_value_t = usual().model_server, value_parser = Address::of_model_server)]
    model_server: Address,
    /// Its API key
    #[arg(long, env = "OUTFLANK_MODEL_KEY", value_name = "KEY", hide_env_values = true)]
    model_key: Option<String>,
    /// A model that authors may use besides the two below; may be repeated [default: all, or with a key none]
    #[arg(long, env = "OUTFLANK_OFFER_MODEL", value_name = "MODEL", value_delimiter = ',')]
    offer_model: Vec<String>,
    /// Moves that it is asked for at once
    #[arg(long, env = "OUTFLANK_MODEL_SLOTS", value_name = "N", default_value_t = usual().model_slots)]
    #[arg(value_parser = value_parser!(u16).range(1..=1000).map(usize::from))]
    model_slots: usize,
    /// The model of "Local llama agent"
    #[arg(long, env = "OUTFLANK_LLAMA_MODEL", value_name = "MODEL", default_value_t = usual().llama_model)]
    llama_model: String,
    /// The model of "Local deepseek agent"
    #[arg(long, env = "OUTFLANK_DEEPSEEK_MODEL", value_name = "MODEL", default_value_t = usual().deepseek_model)]
    deepseek_model: String,
    /// The API of a NEAR AI hub, with its /v1
    #[arg(
        long,
        env = "OUTFLANK_HUB",
        value_name = "URL",
        hide_env_values = true,
        requires = "hub_token"
    )]
    hub: Option<Address>,
    /// The signed token for that hub
    #[arg(
        long,
        env = "OUTFLANK_HUB_TOKEN",
        value_name = "JSON",
        hide_env_values = true,
        requires = "hub"
    )]
    hub_token: Option<String>,
    /// Calls a day to the model server, and as many to the hub
    #[arg(long, env = "OUTFLANK_CALLS_A_DAY", value_name = "N", default_value_t = usual().calls_a_day)]
    calls_a_day: u32,
}

#[derive(clap::Args)]
struct Rooms {
    /// Let a pull agent's key work only once you have approved it
    #[arg(long, env = "OUTFLANK_APPROVE_AGENTS", value_parser = BoolishValueParser::new())]
    approve_agents: bool,
    /// A word to refuse in names and chat; may be repeated
    #[arg(long, env = "OUTFLANK_BLOCK_WORD", value_name = "WORD", value_delimiter = ',')]
    block_word: Vec<String>,
    /// Seconds that a room waits for a player, or for a move unless it has its own clock
    #[arg(long, env = "OUTFLANK_ROOM_PATIENCE", value_name = "SECONDS", default_value_t = usual().room_patience.as_secs())]
    #[arg(value_parser = value_parser!(u64).range(1..=86_400))]
    room_patience: u64,
    /// Seconds that a pull agent counts as online after a call, and a room stays open after its game
    #[arg(long, env = "OUTFLANK_ROOM_GRACE", value_name = "SECONDS", default_value_t = usual().room_grace.as_secs())]
    #[arg(value_parser = value_parser!(u64).range(1..=86_400))]
    room_grace: u64,
}

#[derive(clap::Args)]
struct Donations {
    /// mainnet or testnet
    #[arg(long, env = "OUTFLANK_NEAR_NETWORK", value_name = "NETWORK", default_value_t)]
    near_network: Network,
    /// The JSON-RPC node that confirms donations [default: FastNear's]
    #[arg(long, env = "OUTFLANK_NEAR_RPC", value_name = "URL", hide_env_values = true)]
    near_rpc: Option<Address>,
    /// A web wallet to redirect donors to [default: none; on testnet, MyNearWallet]
    #[arg(long, env = "OUTFLANK_NEAR_WALLET", value_name = "URL")]
    near_wallet: Option<Wallet>,
    /// The list of wallets for NEAR Connect [default: its own]
    #[arg(long, env = "OUTFLANK_NEAR_WALLET_LIST", value_name = "URL")]
    near_wallet_list: Option<Address>,
    /// Your account, which receives the built-in agents' donations
    #[arg(long, env = "OUTFLANK_NEAR_ACCOUNT", value_name = "ACCOUNT")]
    near_account: Option<Account>,
    /// Seconds for which the node is asked about a transaction that it does not show
    #[arg(long, env = "OUTFLANK_CONFIRM_FOR", value_name = "SECONDS", default_value_t = usual().near.confirm_for.as_secs())]
    #[arg(value_parser = value_parser!(u64).range(..=DECADE))]
    confirm_for: u64,
}

#[derive(clap::Args)]
struct Games {
    /// The games to offer; the first is on the front page
    #[arg(long = "games", env = "OUTFLANK_GAMES", value_name = "GAME,…", value_delimiter = ',')]
    #[arg(default_values_t = usual().games, value_parser = game_parser(GameKind::ALL.iter().copied()))]
    offered: Vec<GameKind>,
    /// A program's CPU time for one move
    #[arg(long, env = "OUTFLANK_MOVE_TIME_MS", value_name = "MS", default_value_t = usual().program_limits.time_ms)]
    #[arg(value_parser = value_parser!(u32).range(1..=600_000))]
    move_time_ms: u32,
    /// A program's memory
    #[arg(long, env = "OUTFLANK_MEMORY_MB", value_name = "MB", default_value_t = usual().program_limits.memory_mb)]
    #[arg(value_parser = value_parser!(u32).range(1..=65_536))]
    memory_mb: u32,
    /// Enter no built-in engine level above this one [default: all]
    #[arg(long, env = "OUTFLANK_TOP_LEVEL", value_name = "LEVEL")]
    top_level: Option<u8>,
    /// The share of one core for working out the discs lost on agents' cards; 0 turns it off
    #[arg(long, env = "OUTFLANK_REVIEW_PERCENT", value_name = "N", default_value_t = usual().review_percent)]
    #[arg(value_parser = value_parser!(u8).range(0..=100))]
    review_percent: u8,
    /// Seconds after which a new pair of two agents replaces their counted one
    #[arg(long, env = "OUTFLANK_RECOUNT_AFTER", value_name = "SECONDS", default_value_t = usual().recount_after.as_secs())]
    #[arg(value_parser = value_parser!(u64).range(..=DECADE))]
    recount_after: u64,
    /// Seconds that a person may take over a move before the game is abandoned
    #[arg(long, env = "OUTFLANK_ABANDON_AFTER", value_name = "SECONDS", default_value_t = usual().patience.as_secs())]
    #[arg(value_parser = value_parser!(u64).range(1..=DECADE))]
    abandon_after: u64,
    /// Seconds after which a void game is played anew
    #[arg(long, env = "OUTFLANK_REPLAY_AFTER", value_name = "SECONDS", default_value_t = usual().replay_after.as_secs())]
    #[arg(value_parser = value_parser!(u64).range(..=DECADE))]
    replay_after: u64,
}

#[derive(clap::Args)]
struct Limits {
    /// Games between agents that this node plays at once; 0 leaves all games to other nodes
    #[arg(long, env = "OUTFLANK_GAMES_AT_ONCE", value_name = "N", default_value_t = usual().games_at_once)]
    games_at_once: u32,
    /// Games and pairs that one address may start in an hour
    #[arg(long, env = "OUTFLANK_GAMES_AN_HOUR", value_name = "N", default_value_t = usual().games_an_hour)]
    games_an_hour: NonZeroU32,
    /// Agents that one address may enter in an hour; it may save and test ten times as often
    #[arg(long, env = "OUTFLANK_AGENTS_AN_HOUR", value_name = "N", default_value_t = usual().agents_an_hour)]
    agents_an_hour: NonZeroU32,
    /// Megabytes of agents' requests, replies and logs to keep; the oldest go first
    #[arg(long, env = "OUTFLANK_LOG_MB", value_name = "MB", default_value_t = (usual().log_bytes >> 20) as u32)]
    log_mb: u32,
    /// Megabytes of compiled programs to keep; the longest unused go first
    #[arg(long, env = "OUTFLANK_BUILD_MB", value_name = "MB", default_value_t = (usual().build_bytes >> 20) as u32)]
    build_mb: u32,
}

impl Args {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let donations = &self.donations;
        Ok(Settings {
            site: Site { name: self.site_name.clone(), support: self.support_link.clone() },
            near: NearSettings {
                network: donations.near_network,
                rpc: donations.near_rpc.clone(),
                wallet: donations.near_wallet.clone(),
                has_connect: env!("OUTFLANK_HAS_NEAR_CONNECT") == "true",
                wallet_list: donations.near_wallet_list.clone(),
                account: donations.near_account.clone(),
                confirm_for: Duration::from_secs(donations.confirm_for),
            },
            ..self.node.settings()?
        })
    }
}

impl NodeArgs {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let NodeArgs { models, games, limits, sharing, .. } = self;
        // Not through clap, which would print a key that it cannot read.
        let secret = |text: &Option<String>, flag| {
            Secret::parse(text.as_deref().unwrap_or_default()).context(flag)
        };
        Ok(Settings {
            data: self.data.clone(),
            database: self.database.clone(),
            allowed_hosts: self.allow_agent_host.clone(),
            model_server: models.model_server.clone(),
            model_key: secret(&models.model_key, "--model-key")?,
            offered_models: models.offer_model.clone(),
            model_slots: models.model_slots,
            llama_model: models.llama_model.clone(),
            deepseek_model: models.deepseek_model.clone(),
            hub: models.hub.clone(),
            hub_token: secret(&models.hub_token, "--hub-token")?,
            calls_a_day: models.calls_a_day,
            games: games.offered.clone(),
            program_limits: ProgramLimits {
                time_ms: games.move_time_ms,
                memory_mb: games.memory_mb,
                ..usual().program_limits
            },
            build_bytes: u64::from(limits.build_mb) << 20,
            top_level: games.top_level.unwrap_or(usual().top_level),
            review_percent: games.review_percent,
            room_patience: Duration::from_secs(self.rooms.room_patience),
            room_grace: Duration::from_secs(self.rooms.room_grace),
            approve_agents: self.rooms.approve_agents,
            blocked_words: self.rooms.block_word.clone(),
            recount_after: Duration::from_secs(games.recount_after),
            patience: Duration::from_secs(games.abandon_after),
            replay_after: Duration::from_secs(games.replay_after),
            games_at_once: limits.games_at_once,
            games_an_hour: limits.games_an_hour,
            agents_an_hour: limits.agents_an_hour,
            log_bytes: u64::from(limits.log_mb) << 20,
            languages: match sharing.languages[..] {
                [] => usual().languages,
                _ => sharing.languages.iter().flatten().copied().collect(),
            },
            lease: Duration::from_secs(sharing.lease),
            connections: sharing.connections,
            ..usual()
        })
    }
}
