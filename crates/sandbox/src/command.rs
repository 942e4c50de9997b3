//! The user's own program, which speaks the same protocol with no sandbox around it.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::str::FromStr;
use std::time::{Duration, Instant};

use model::ProgramLimits;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};

use crate::log::Log;
use crate::turn::has_line;
use crate::{Ending, Turn, Unavailable};

/// A command line. Words are split and quoted as in a shell, but no shell runs it. It is started
/// for each move, unless it begins with `stays-running:`.
#[derive(Clone, Debug)]
pub struct Command {
    executable: PathBuf,
    arguments: Vec<String>,
    stays_running: bool,
}

impl FromStr for Command {
    type Err = Unavailable;

    fn from_str(line: &str) -> Result<Command, Unavailable> {
        let staying = line.trim_start().strip_prefix("stays-running:");
        let line = staying.unwrap_or(line);
        // There a backslash is part of a path.
        let line = if cfg!(windows) { &line.replace('\\', r"\\") } else { line };
        let words = shlex::split(line).ok_or(Unavailable("a quote is not closed".into()))?;
        let (name, arguments) = words.split_first().ok_or(Unavailable("it is empty".into()))?;
        let executable = which::which(name)
            .map_err(|_| Unavailable(format!("{name} is not there, or is not executable")))?;
        Ok(Command { executable, arguments: arguments.into(), stays_running: staying.is_some() })
    }
}

impl Command {
    pub fn stays_running(&self) -> bool {
        self.stays_running
    }

    /// For one game. Time is by the wall clock, and memory is neither measured nor limited.
    pub fn runner(&self, limits: ProgramLimits) -> CommandRunner {
        CommandRunner { command: self.clone(), limits, running: None }
    }

    pub(crate) fn spawn(&self) -> io::Result<Child> {
        tokio::process::Command::new(&self.executable)
            .args(&self.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
    }

    fn start(&self) -> io::Result<Running> {
        let mut child = self.spawn()?;
        let (input, output, errors) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        Ok(Running { child, input, output, errors })
    }
}

/// One command in one game. Dropping it ends the process.
#[derive(Debug)]
pub struct CommandRunner {
    command: Command,
    limits: ProgramLimits,
    running: Option<Running>,
}

/// Each stream is `None` once closed.
#[derive(Debug)]
struct Running {
    child: Child,
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    errors: Option<ChildStderr>,
}

impl CommandRunner {
    /// As [`Runner::ask`](crate::Runner::ask). Start-up cannot be told from thinking here, so a new
    /// process simply has longer.
    pub async fn ask(&mut self, request: &str) -> Result<Turn, Unavailable> {
        let failed = Unavailable::because("cannot run the command");
        let (mut running, extra) = match self.running.take() {
            Some(running) => (running, Duration::ZERO),
            None => (self.command.start().map_err(&failed)?, ProgramLimits::FREE_START),
        };
        let (mut output, mut log, start) = (Vec::new(), Log::default(), Instant::now());
        let request = [request, "\n"].concat();
        let followed = self.follow(&mut running, request.as_bytes(), &mut output, &mut log);
        let timed = tokio::time::timeout(self.limits.time() + extra, followed).await;
        let ending = timed.unwrap_or(Ok(Ending::TimeLimit)).map_err(failed)?;
        if ending == Ending::Answered {
            self.running = Some(running);
        }
        let output = String::from_utf8_lossy(&output).into_owned();
        Ok(Turn { ending, output, log: log.into_text(), time: start.elapsed(), memory_kb: None })
    }

    async fn follow(
        &self,
        running: &mut Running,
        mut unsent: &[u8],
        said: &mut Vec<u8>,
        log: &mut Log,
    ) -> io::Result<Ending> {
        let Running { child, input, output, errors } = running;
        let (stays, mut logged) = (self.command.stays_running, Vec::new());
        loop {
            logged.reserve(1000);
            // In this order, what was logged before the answer is taken with it.
            tokio::select! {
                biased;
                Some(sent) = async { Some(input.as_mut()?.write(unsent).await) }, if !unsent.is_empty() => {
                    // A program need not read its request.
                    unsent = &unsent[sent.unwrap_or(unsent.len())..];
                    input.take_if(|_| unsent.is_empty() && !stays);
                }
                Some(count) = async { Some(errors.as_mut()?.read_buf(&mut logged).await) } => {
                    let ended = count? == 0;
                    errors.take_if(|_| ended);
                    log.push(&logged);
                    logged.clear();
                }
                Some(count) = async { Some(output.as_mut()?.read_buf(said).await) } => {
                    let ended = count? == 0;
                    output.take_if(|_| ended);
                    if said.len() > self.limits.output_bytes() {
                        return Ok(Ending::OutputLimit);
                    }
                    if stays && has_line(said) {
                        return Ok(Ending::Answered);
                    }
                }
                else => return Ok(child.wait().await?.into()),
            }
        }
    }
}
