use std::path::PathBuf;

use model::ProgramLimits;
use serde::{Deserialize, Serialize};

/// The most that a compiler may write, in all its files together.
pub(crate) const DISK_LIMIT_MB: u64 = 64;

/// All that a helper is told: what to run, what that may see, and what it may use.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub role: Role,
    /// The executable's path, then its arguments.
    pub command: Vec<String>,
    /// Where it starts. Readable even inside a hidden folder, and writable by a compiler.
    pub folder: PathBuf,
    /// Files and folders to read and execute. Missing ones are skipped.
    pub readable: Vec<PathBuf>,
    /// Taken out of `readable`. They have no symbolic links in them.
    pub hidden: Vec<PathBuf>,
    pub limits: ProgramLimits,
    pub namespaces: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// Runs to its end, and may start a few processes and write in its folder.
    Compiler,
    /// Runs to its end for each request.
    Afresh,
    /// Answers each request with a line.
    Resident,
}
