//! The process that keeps one sandbox.
//!
//! It has two threads. The spawner confines itself for good, so every process that it starts is
//! born confined and a move pays for no set-up. The main thread stays outside: it feeds, measures
//! and ends those processes, and rules on the system calls that need a decision.

mod files;
mod gate;
mod meter;
mod namespaces;
mod process;
mod spawner;
mod syscalls;
mod watch;

use std::io::BufReader;
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;
use std::{env, fs};

use anyhow::Context;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{DumpableBehavior, getpid, set_child_subreaper, set_dumpable_behavior};

use crate::link::{receive, send};
use crate::plan::{Plan, Role};
use crate::{Ending, Turn};
use process::Process;
use spawner::Spawner;

/// How often a running process is measured.
const TICK: Duration = Duration::from_millis(10);

pub(crate) fn run() {
    // SAFETY: no thread runs yet, nothing owns a descriptor above 2, and 0 is the link's socket.
    let socket = unsafe {
        // Whoever started the arena may have left descriptors open in it.
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        UnixStream::from_raw_fd(0)
    };
    // An error here means that the arena has gone, so there is nobody to tell.
    let _ = serve(&socket);
}

fn serve(socket: &UnixStream) -> anyhow::Result<()> {
    let mut requests = BufReader::new(socket);
    let plan: Plan = receive(&mut requests)?;
    let spawner = match set_up(&plan) {
        Ok(spawner) => spawner,
        Err(error) => return Ok(send::<()>(socket, Err(error))?),
    };
    send(socket, Ok(()))?;

    let mut resident: Option<Process> = None;
    loop {
        // Stopping costs more than a quick move, so it waits a moment for the next request.
        // Whatever the program computes meanwhile is charged to that move.
        if let Some(process) = &mut resident
            && poll(&mut [PollFd::new(socket, PollFlags::IN)], Some(&TICK.try_into()?))? == 0
        {
            process.pause()?;
        }
        let request: String = receive(&mut requests)?;
        send(socket, play(&plan, &spawner, &mut resident, request, socket))?;
    }
}

fn set_up(plan: &Plan) -> anyhow::Result<Spawner> {
    // If the machine runs short, sandboxes should die first. It works without, so errors pass.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    // Huge pages would round a program's memory up, and its threads' stacks most of all.
    rustix::thread::disable_transparent_huge_pages(true)?;
    let rules = files::rules(plan).context("Landlock (Linux 5.13 or later) is not usable")?;
    if plan.namespaces {
        namespaces::enter(plan).context("cannot set up namespaces")?;
    }
    env::set_current_dir(&plan.folder).context("cannot enter the program's folder")?;
    // The spawner shares the program's confinement, which would else let the program inspect it.
    set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    set_child_subreaper(Some(getpid()))?;
    Spawner::start(plan, rules)
}

fn play(
    plan: &Plan,
    spawner: &Spawner,
    resident: &mut Option<Process>,
    request: String,
    socket: &UnixStream,
) -> anyhow::Result<Turn> {
    let mut process = match resident.take() {
        Some(process) => process,
        None => Process::start(spawner).context("cannot start the program")?,
    };
    let turn = watch::turn(plan, &spawner.gate, &mut process, request + "\n", socket)?;
    if plan.role == Role::Resident && turn.ending == Ending::Answered {
        *resident = Some(process);
    }
    Ok(turn)
}
