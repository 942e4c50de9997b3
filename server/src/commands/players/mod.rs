//! Local players, as `match`, `exam` and `connect` name them and set them up.

mod entrant;
mod programs;

use std::path::PathBuf;
use std::time::Duration;

use model::ProgramLimits;
use referee::Player;
use rules::GameKind;
use sandbox::Sandbox;
use tokio::runtime::Runtime;

pub use entrant::Entrant;
use entrant::Kind;
use programs::Programs;

/// The help of an argument that is a player.
pub const FORMS: &str = "random, engine:LEVEL, a source file (sandboxed), cmd:COMMAND, gtp:COMMAND \
    or nboard:COMMAND (not sandboxed), a webhook's http(s):// address, or llm:MODEL@BASE_URL";

#[derive(clap::Args)]
#[group(id = "players")]
pub struct Args {
    /// An outside player's time for a move, second tries included [default: 2000 for a program,
    /// else 60000]
    #[arg(long, env = "OUTFLANK_MOVE_TIME_MS", value_name = "T", value_parser = clap::value_parser!(u32).range(1..=600_000))]
    move_time_ms: Option<u32>,
    /// A sandboxed program's memory
    #[arg(long, env = "OUTFLANK_MEMORY_MB", value_name = "M", default_value_t = ProgramLimits::default().memory_mb, value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    memory_mb: u32,
    /// Keep compiled programs in this folder [default: a temporary one]
    #[arg(long, env = "OUTFLANK_BUILD_CACHE", value_name = "DIR")]
    build_cache: Option<PathBuf>,
    #[command(flatten)]
    agents: entrant::Settings,
}

/// One player or two, ready to be seated for any number of games.
#[derive(Clone)]
pub struct Lineup<const N: usize> {
    pub entrants: [Entrant; N],
    /// For all but programs.
    pub time_limit: Duration,
    limits: ProgramLimits,
    programs: Programs,
}

impl<const N: usize> Lineup<N> {
    /// Compiles any sources.
    pub fn new(
        names: [&str; N],
        game: GameKind,
        args: &Args,
        runtime: &Runtime,
    ) -> anyhow::Result<Self> {
        let (mut programs, mut entrants) = (Programs::new(args.build_cache.clone()), Vec::new());
        for (index, name) in names.into_iter().enumerate() {
            let compile = |path: &str| programs.compile(path, runtime);
            entrants.push(Entrant::parse(name, index, game, &args.agents, compile)?);
        }
        let usual = ProgramLimits::default();
        Ok(Lineup {
            entrants: std::array::from_fn(|index| entrants[index].clone()),
            time_limit: Duration::from_millis(args.move_time_ms.unwrap_or(60_000).into()),
            limits: ProgramLimits {
                time_ms: args.move_time_ms.unwrap_or(usual.time_ms),
                memory_mb: args.memory_mb,
                ..usual
            },
            programs,
        })
    }

    /// The players of one game.
    pub fn seat(&self) -> [Player; N] {
        let sources =
            self.entrants.iter().filter(|entrant| matches!(entrant.kind, Kind::Source(_)));
        let room = |sandbox: &Sandbox| sandbox.room(sources.count() as u32, self.limits);
        let room = self.programs.sandbox.as_ref().map(room);
        self.entrants.each_ref().map(|entrant| match &entrant.kind {
            Kind::Player(player) => player.clone(),
            Kind::Source(build) => {
                Player::program(build, room.as_ref().expect("it was compiled there"))
            }
            Kind::Command(command) => Player::command(command, self.limits),
            Kind::Guest(command, protocol) => Player::guest(command, *protocol),
        })
    }
}
