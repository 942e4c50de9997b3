use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use model::{GameKind, Language, ProgramLimits};
use near::{Account, Network, Wallet};
use referee::{Address, AllowedHost, Secret};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Takes visitors' requests, and plays games.
    Server,
    /// Only plays games.
    Worker,
}

#[derive(Clone)]
pub struct Settings {
    pub role: Role,
    /// The folder for the SQLite file and the arena's keys.
    pub data: PathBuf,
    /// A database to use instead of the file in `data`.
    pub database: Option<String>,
    /// The most connections to PostgreSQL for requests and games.
    pub connections: u32,
    /// How long this node may be silent before others take over its games.
    pub lease: Duration,
    /// The languages that this node runs, of those that it has.
    pub languages: Vec<Language>,
    pub site: model::Site,
    /// The games that agents can enter.
    pub games: Vec<GameKind>,
    /// Built-in engine levels above this one are not entered.
    pub top_level: u8,
    /// The share of one core, from 0 to 100, for working out the discs lost on agents' cards.
    pub review_percent: u8,
    /// How long a person may take over a move before the game is abandoned.
    pub patience: Duration,
    /// How long a room waits for a player, or for a move unless it has a clock of its own.
    pub room_patience: Duration,
    /// How long a pull agent counts as online after a call, and a room stays open after its game.
    pub room_grace: Duration,
    /// Whether a pull agent's key works only once the operator has approved it.
    pub approve_agents: bool,
    /// Refused in names and chat.
    pub blocked_words: Vec<String>,
    /// How long a counted pair stands before a new one may replace it.
    pub recount_after: Duration,
    /// How long a void game waits before it is played anew.
    pub replay_after: Duration,
    /// Games between agents that this node plays at once.
    pub games_at_once: u32,
    /// Games and pairs that one address may start in an hour.
    pub games_an_hour: NonZeroU32,
    /// Agents that one address may enter in an hour. It may save and test ten times as often.
    pub agents_an_hour: NonZeroU32,
    /// Private addresses that owners may use.
    pub allowed_hosts: Vec<AllowedHost>,
    pub model_server: Address,
    pub model_key: Option<Secret>,
    /// The models that authors may use. Empty means all of them, unless there is a key.
    pub offered_models: Vec<String>,
    /// Moves that the model server is asked for at once.
    pub model_slots: usize,
    pub llama_model: String,
    pub deepseek_model: String,
    pub hub: Option<Address>,
    pub hub_token: Option<Secret>,
    /// The daily budget of the model server, and that of the hub.
    pub calls_a_day: u32,
    /// How much of agents' requests and replies is kept.
    pub log_bytes: u64,
    pub program_limits: ProgramLimits,
    /// How much is kept of compiled programs.
    pub build_bytes: u64,
    pub near: NearSettings,
}

#[derive(Clone)]
pub struct NearSettings {
    pub network: Network,
    /// The node and the redirect wallet, if not the network's usual ones.
    pub rpc: Option<Address>,
    pub wallet: Option<Wallet>,
    /// Whether the site was built with NEAR Connect, and its list of wallets if not its own.
    pub has_connect: bool,
    pub wallet_list: Option<Address>,
    /// Receives the built-in agents' donations.
    pub account: Option<Account>,
    /// How long the chain is asked about a transaction that it does not show.
    pub confirm_for: Duration,
}

impl NearSettings {
    pub(crate) fn wallet(&self) -> Option<Wallet> {
        self.wallet.clone().or_else(|| self.network.default_wallet())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            data: PathBuf::from("data"),
            database: None,
            role: Role::Server,
            connections: 16,
            lease: Duration::from_secs(10),
            languages: Language::ALL.to_vec(),
            site: model::Site::default(),
            games: GameKind::ALL.to_vec(),
            top_level: u8::MAX,
            review_percent: 25,
            patience: Duration::from_hours(24),
            room_patience: Duration::from_mins(10),
            room_grace: Duration::from_secs(30),
            approve_agents: false,
            blocked_words: Vec::new(),
            recount_after: Duration::from_hours(24),
            replay_after: Duration::from_secs(60),
            games_at_once: 2000,
            games_an_hour: const { NonZeroU32::new(1200).unwrap() },
            agents_an_hour: const { NonZeroU32::new(120).unwrap() },
            allowed_hosts: Vec::new(),
            model_server: "http://127.0.0.1:11434/v1".parse().expect("Ollama's address is one"),
            model_key: None,
            offered_models: Vec::new(),
            model_slots: 1,
            llama_model: "llama3.2".into(),
            deepseek_model: "deepseek-r1".into(),
            hub: None,
            hub_token: None,
            calls_a_day: 20_000,
            log_bytes: 1 << 30,
            program_limits: ProgramLimits::default(),
            build_bytes: 4 << 30,
            near: NearSettings {
                network: Network::default(),
                rpc: None,
                wallet: None,
                has_connect: false,
                wallet_list: None,
                account: None,
                confirm_for: Duration::from_hours(1),
            },
        }
    }
}
