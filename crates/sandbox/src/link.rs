//! The connection to a helper. It is sent a plan, and then gives a turn for each request.
//! When the connection closes, however that comes about, the helper ends all that it started.

use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::process::Stdio;
use std::{env, fs, process};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;

use crate::plan::Plan;
use crate::{Turn, Unavailable, helper};

const HELPER_MARK: &str = "OUTFLANK_IS_SANDBOX_HELPER";

/// Call this at the very top of `main`. Each sandbox is kept by a helper, which is this same
/// executable started again; in a helper the call never returns.
pub fn run_if_helper() {
    if env::var_os(HELPER_MARK).is_some() {
        helper::run();
        process::exit(0);
    }
}

#[derive(Debug)]
pub(crate) struct Link {
    socket: BufReader<UnixStream>,
    /// Not killed on drop: it has cleaning up to do. Tokio reaps it.
    _helper: tokio::process::Child,
}

impl Link {
    pub async fn start(plan: &Plan) -> Result<Link, Unavailable> {
        // Without this, an executable that lacks the call would start copies of itself without end.
        if env::var_os(HELPER_MARK).is_some() {
            return Err(Unavailable("main does not call sandbox::run_if_helper".into()));
        }
        let start = async {
            let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
            ours.set_nonblocking(true)?;
            // This path holds even after an upgrade has replaced the file. A process group of its
            // own keeps the helper from signals meant for ours.
            let helper = tokio::process::Command::new("/proc/self/exe")
                .arg0("sandbox-helper")
                .env_clear()
                .env(HELPER_MARK, "1")
                .process_group(0)
                .stdin(OwnedFd::from(theirs))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?;
            let mut socket = BufReader::new(UnixStream::from_std(ours)?);
            socket.write_all(&frame(plan)?).await?;
            io::Result::Ok(Link { socket, _helper: helper })
        };
        let mut link = start.await.map_err(Unavailable::because("cannot start a helper"))?;
        link.reply::<()>().await?;
        Ok(link)
    }

    /// The link is of no more use after an error, or if the future is dropped.
    pub async fn ask(&mut self, request: &str) -> Result<Turn, Unavailable> {
        let sent = async { self.socket.write_all(&frame(&request)?).await };
        sent.await.map_err(Unavailable::because("the helper stopped"))?;
        self.reply().await
    }

    async fn reply<T: DeserializeOwned>(&mut self) -> Result<T, Unavailable> {
        let read = async {
            let mut body = vec![0; self.socket.read_u32_le().await? as usize];
            self.socket.read_exact(&mut body).await?;
            postcard::from_bytes::<Result<T, String>>(&body).map_err(io::Error::other)
        };
        read.await.map_err(Unavailable::because("the helper stopped"))?.map_err(Unavailable)
    }
}

/// A message behind its length.
fn frame(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = (bytes.len() - 4) as u32;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}

/// The helper's side of [`Link::reply`].
pub(crate) fn send<T: Serialize>(mut to: impl Write, reply: anyhow::Result<T>) -> io::Result<()> {
    to.write_all(&frame(&reply.map_err(|error| format!("{error:#}")))?)
}

pub(crate) fn receive<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    from.read_exact(&mut body)?;
    postcard::from_bytes(&body).map_err(io::Error::other)
}

/// The machine's memory, or its container's if that is less.
pub(crate) fn machine_memory_mb() -> u64 {
    let machine = rustix::system::sysinfo();
    let caps = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let caps = caps.iter().filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok());
    caps.fold(machine.totalram * u64::from(machine.mem_unit), u64::min) >> 20
}
