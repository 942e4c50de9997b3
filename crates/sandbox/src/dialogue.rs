//! The user's own program, spoken to line by line in a protocol of the caller's choice.

use std::io;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};

use crate::log::Log;
use crate::{Command, Unavailable};

/// A longer line is handed over in pieces.
const LINE_LIMIT: u64 = 4096;

/// A running command. Dropping it ends the process.
#[derive(Debug)]
pub struct Dialogue {
    _child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    errors: ChildStderr,
    log: Log,
}

impl Command {
    pub fn dialogue(&self) -> Result<Dialogue, Unavailable> {
        let mut child = self.spawn().map_err(Unavailable::because("cannot run the command"))?;
        let piped = "every stream is piped";
        Ok(Dialogue {
            input: child.stdin.take().expect(piped),
            output: BufReader::new(child.stdout.take().expect(piped)),
            errors: child.stderr.take().expect(piped),
            log: Log::default(),
            _child: child,
        })
    }
}

impl Dialogue {
    pub async fn say(&mut self, line: &str) -> io::Result<()> {
        self.input.write_all([line, "\n"].concat().as_bytes()).await
    }

    /// The next line, trimmed. The end of the output is an error.
    pub async fn hear(&mut self) -> io::Result<String> {
        let (mut line, mut logged) = (Vec::new(), [0; 1000]);
        let mut output = (&mut self.output).take(LINE_LIMIT);
        loop {
            // In this order, a dying program's last words are in the log.
            tokio::select! {
                biased;
                Ok(count @ 1..) = self.errors.read(&mut logged) => self.log.push(&logged[..count]),
                read = output.read_until(b'\n', &mut line) => {
                    read?;
                    break;
                }
            }
        }
        if line.is_empty() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(String::from_utf8_lossy(&line).trim().into())
    }

    /// Standard error since the last call.
    pub fn take_log(&mut self) -> String {
        std::mem::take(&mut self.log).into_text()
    }
}
