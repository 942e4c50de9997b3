use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What a program did with one request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub ending: Ending,
    /// Standard output.
    pub output: String,
    /// Standard error. A long one has lost its middle.
    pub log: String,
    /// The time charged.
    pub time: Duration,
    /// The peak. It is not measured outside the sandbox.
    pub memory_kb: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// A program that stays running wrote a line.
    Answered,
    Exited(i32),
    Signalled(i32),
    TimeLimit,
    /// The deadline by the wall clock passed, though the time charged was within the limit.
    Stalled,
    MemoryLimit,
    OutputLimit,
    /// Only a compiler may write files at all.
    DiskLimit,
}

impl Ending {
    /// Whether the program did nothing wrong, whatever it wrote.
    pub fn is_clean(self) -> bool {
        matches!(self, Ending::Answered | Ending::Exited(0))
    }
}

impl From<std::process::ExitStatus> for Ending {
    fn from(status: std::process::ExitStatus) -> Ending {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Ending::Signalled(signal);
        }
        Ending::Exited(status.code().unwrap_or(-1))
    }
}

/// Whether `output` holds a whole line that is not blank.
pub(crate) fn has_line(output: &[u8]) -> bool {
    output.trim_ascii_start().contains(&b'\n')
}
