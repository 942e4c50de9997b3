//! A player that is a process on this machine.

use std::sync::Arc;
use std::time::Duration;

use model::{Exchange, Numbering, ProgramLimits, ProgramStyle, Verdict};
use rules::Side;
use sandbox::{Build, Command, CommandRunner, Ending, Room, Runner, Turn, Unavailable};
use tokio::sync::Mutex;

use crate::text::Request;
use crate::{Answer, Asking, Fault, Player, Table};

const NOT_CALLED: &str = " The file has a main function or reads its input, so it ran as a whole \
    program. Remove that part if the arena is to call choose_move.";

/// One program in one game. Its process starts with its first move, and ends when this is dropped.
#[derive(Debug)]
pub struct Program {
    place: Place,
    style: ProgramStyle,
    hides_function: bool,
    limits: ProgramLimits,
}

#[derive(Debug)]
enum Place {
    Sandboxed(Room, Mutex<Runner>),
    Own(Mutex<CommandRunner>),
}

impl Player {
    /// A sandboxed program, for one game. If both sides are programs they share the room.
    pub fn program(build: &Build, room: &Room) -> Player {
        let place = Place::Sandboxed(room.clone(), room.runner(build).into());
        let (style, hides_function) = (build.style(), build.hides_function());
        Player::Program(Arc::new(Program { place, style, hides_function, limits: room.limits() }))
    }

    /// The user's own program, with no sandbox, for one game. Never make one for a stranger.
    pub fn command(command: &Command, limits: ProgramLimits) -> Player {
        let style =
            if command.stays_running() { ProgramStyle::StaysRunning } else { ProgramStyle::Afresh };
        let place = Place::Own(command.runner(limits).into());
        Player::Program(Arc::new(Program { place, style, hides_function: false, limits }))
    }
}

impl Program {
    pub(crate) async fn ask(&self, table: &dyn Table, side: Side, asking: &Asking<'_>) -> Answer {
        let request =
            Request::new(table, side, Numbering::Standard, asking.game_id, self.limits.time());
        let json = request.json();
        let call = (self.style == ProgramStyle::Function).then(|| request.call().line());
        let turn = match self.run(call.as_ref().unwrap_or(&json), asking).await {
            Ok(Turn { ending: Ending::Stalled, .. }) => {
                let fault =
                    Fault::arena("The arena was too busy to run the program.", "no core in time");
                return Answer::new(Err(fault), Duration::ZERO);
            }
            Ok(turn) => turn,
            Err(why) => {
                let fault = Fault::arena("The arena could not run the program.", why);
                return Answer::new(Err(fault), Duration::ZERO);
            }
        };

        let read = table.notation(turn.output.trim());
        let action =
            self.judge(&turn, read.as_deref(), table, side).map_err(|(verdict, mut message)| {
                if self.hides_function
                    && matches!(verdict, Verdict::IllegalMove | Verdict::NoMove | Verdict::Crashed)
                {
                    message += NOT_CALLED;
                }
                Fault::Agent { verdict, message, detail: detail(&turn, verdict) }
            });
        let exchange = Exchange {
            request: json,
            reply: Some(Exchange::storable(turn.output)),
            stderr: Some(Exchange::storable(turn.log)).filter(|log| !log.is_empty()),
            read,
            error: action.as_ref().err().map(|fault| fault.message().into()),
            ms: turn.time.as_millis() as u32,
            ..Exchange::default()
        };
        Answer {
            memory_kb: turn.memory_kb,
            exchanges: vec![exchange],
            ..Answer::new(action, turn.time)
        }
    }

    async fn run(&self, line: &str, asking: &Asking<'_>) -> Result<Turn, Unavailable> {
        match &self.place {
            Place::Sandboxed(room, runner) => {
                // Memory first: whoever holds a core must never be waiting for anything else.
                room.enter().await;
                let _core = asking.cores.acquire().await;
                runner.lock().await.ask(line).await
            }
            Place::Own(runner) => runner.lock().await.ask(line).await,
        }
    }

    /// The messages are public, so none quotes what the program wrote, unless that is a move.
    fn judge(
        &self,
        turn: &Turn,
        read: Option<&str>,
        table: &dyn Table,
        side: Side,
    ) -> Result<String, (Verdict, String)> {
        if let Some(fault) = self.fault_of(turn) {
            return Err(fault);
        }
        let Some(action) = read else {
            let (verdict, mut message) = self.unreadable(&turn.output);
            // A few that it overlooked are the clue to a fault in finding moves.
            let legal = table.legal_moves(side);
            if verdict == Verdict::NoMove && legal.len() <= 3 {
                message += &format!(" It could have played {}.", legal.join(" or "));
            }
            return Err((verdict, message));
        };
        match table.objection(side, action) {
            None => Ok(action.into()),
            Some(why) => Err((Verdict::IllegalMove, format!("{action} is not legal: {why}."))),
        }
    }

    fn fault_of(&self, turn: &Turn) -> Option<(Verdict, String)> {
        let ProgramLimits { time_ms, memory_mb, output_kb } = self.limits;
        let (verdict, what) = match turn.ending {
            Ending::Answered | Ending::Exited(0) | Ending::Stalled => return None,
            Ending::Exited(status) => (Verdict::Crashed, format!("exited with status {status}")),
            Ending::Signalled(signal) => (Verdict::Crashed, format!("died of {}", cause(signal))),
            Ending::TimeLimit => {
                let advice = match (self.style, turn.output.trim().is_empty()) {
                    (ProgramStyle::StaysRunning, _) => ": end each move's line, and flush it",
                    (ProgramStyle::Afresh, false) => ": it must exit once it has written its move",
                    _ => "",
                };
                (Verdict::TimeLimit, format!("took more than {time_ms} ms{advice}"))
            }
            Ending::MemoryLimit => {
                (Verdict::MemoryLimit, format!("needed more than {memory_mb} MB"))
            }
            Ending::OutputLimit | Ending::DiskLimit => (
                Verdict::OutputLimit,
                format!("wrote more than {output_kb} KB: print all but the move to standard error"),
            ),
        };
        Some((verdict, format!("The program {what}.")))
    }

    fn unreadable(&self, output: &str) -> (Verdict, String) {
        let (verdict, message) = match (self.style, output.trim().is_empty()) {
            (ProgramStyle::Function, true) => (Verdict::NoMove, "choose_move returned no move."),
            (ProgramStyle::Function, false) => (
                Verdict::IllegalMove,
                "What choose_move returned is not a move: return one of the legal moves.",
            ),
            (_, true) => (
                Verdict::NoMove,
                "The program ended without a move: write one to standard output, or define choose_move.",
            ),
            (_, false) => (
                Verdict::IllegalMove,
                "Standard output must be one line, the move: print anything else to standard error.",
            ),
        };
        (verdict, message.into())
    }
}

/// What best explains a fault to the owner: the start of a wrong answer, else the end of the log.
fn detail(turn: &Turn, verdict: Verdict) -> Option<String> {
    const LENGTH: usize = 300;
    let (output, log) = (turn.output.trim(), turn.log.trim());
    let text = match verdict {
        Verdict::IllegalMove | Verdict::OutputLimit => {
            &output[..output.floor_char_boundary(LENGTH)]
        }
        _ => &log[log.ceil_char_boundary(log.len().saturating_sub(LENGTH))..],
    };
    (!text.is_empty()).then(|| Exchange::storable(text.into()))
}

/// These numbers are the same on every Unix.
fn cause(signal: i32) -> String {
    let name = match signal {
        4 => "an illegal instruction",
        6 => "an abort",
        8 => "an arithmetic error, such as a division by zero",
        11 => "a segmentation fault: a bad pointer or index, or a stack overflow",
        _ => return format!("signal {signal}"),
    };
    format!("{name} (signal {signal})")
}
