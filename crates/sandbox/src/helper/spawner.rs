//! The confined thread that starts a sandbox's processes.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::{io, ptr, thread};

use anyhow::{Context, bail, ensure};
use landlock::{RulesetCreated, RulesetStatus};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitOptions, getrlimit, kill_process, setpgid, setrlimit,
    waitpid,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::gate::Gate;
use super::{TICK, namespaces, syscalls};
use crate::plan::{DISK_LIMIT_MB, Plan, Role};

const MB: u64 = 1 << 20;
/// Node will not start if OpenSSL's settings exist and cannot be read.
const ENVIRONMENT: [&CStr; 4] = [c"PATH=/usr/bin:/bin", c"LANG=C.UTF-8", c"TMPDIR=.", c"OPENSSL_CONF=/dev/null"];

/// Standard input, output and error.
type Streams = [OwnedFd; 3];

pub struct Spawner {
    pub gate: Gate,
    orders: Sender<Streams>,
    started: Receiver<io::Result<Pid>>,
    init: Option<Pid>,
}

impl Spawner {
    pub fn start(plan: &Plan, rules: RulesetCreated) -> anyhow::Result<Spawner> {
        let command = plan.command.iter().map(|word| CString::new(&**word));
        let command = command.collect::<Result<Vec<_>, _>>()?;
        let (orders, streams) = mpsc::channel();
        let (report, started) = mpsc::channel();
        let (ready, confined) = mpsc::channel();
        let plan = plan.clone();
        // Sending fails only once the main thread is ending the process.
        thread::Builder::new().spawn(move || {
            let limits = resource_limits(&plan);
            let _ = ready.send(confine(&plan, rules));
            for streams in streams {
                let _ = report.send(spawn(&command, &limits, streams));
            }
        })?;
        let (listener, init) = confined.recv()??;
        Ok(Spawner { gate: Gate { listener }, orders, started, init })
    }

    /// Starts the plan's command as the leader of a new process group. Nothing else may be running.
    pub fn spawn(&self, streams: Streams) -> anyhow::Result<Pid> {
        self.orders.send(streams)?;
        loop {
            let mut waiting = [PollFd::new(&self.gate.listener, PollFlags::IN)];
            if poll(&mut waiting, Some(&TICK.try_into()?))? == 0 {
                match self.started.try_recv() {
                    Err(TryRecvError::Empty) => continue,
                    early => bail!("the process ended before it began: {:?}", early??),
                }
            }
            let Some(knock) = self.gate.next() else { continue };
            if knock.call == libc::SYS_execve {
                // Done from here, so that the sandbox needs no right to change groups.
                setpgid(Some(knock.thread), Some(knock.thread))?;
                self.gate.answer(&knock, Ok(()));
                return Ok(self.started.recv()??);
            }
            self.gate.answer(&knock, Ok(()));
        }
    }
}

impl Drop for Spawner {
    fn drop(&mut self) {
        if let Some(init) = self.init {
            // It would die with us anyway; this spares the machine's init a zombie.
            let _ = kill_process(init, Signal::KILL);
            let _ = waitpid(Some(init), WaitOptions::empty());
        }
    }
}

fn confine(plan: &Plan, rules: RulesetCreated) -> anyhow::Result<(OwnedFd, Option<Pid>)> {
    let init = plan.namespaces.then(namespaces::start_init).transpose()?;
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
    // This also forbids new privileges, so that root does not get them back from `execve`.
    let status = rules.restrict_self()?;
    ensure!(status.ruleset != RulesetStatus::NotEnforced && status.no_new_privs, "Landlock is off");
    let listener = syscalls::confine(plan.role, largest_block(plan));
    Ok((listener.context("seccomp is not usable")?, init))
}

/// Memory is judged by what is resident. Runtimes reserve far more than they touch, so the limits
/// on reserving are loose. Asking for one block above this size counts as exceeding the limit.
fn largest_block(plan: &Plan) -> u64 {
    (2 * u64::from(plan.limits.memory_mb) + 512) * MB
}

fn resource_limits(plan: &Plan) -> Vec<(Resource, Rlimit)> {
    let mut limits =
        vec![(Resource::Data, 2 * largest_block(plan)), (Resource::Stack, 8 * MB), (Resource::Core, 0)];
    limits.push((Resource::Sigpending, 1024));
    limits.extend(match plan.role {
        Role::Compiler => vec![
            (Resource::Nofile, 256),
            (Resource::Fsize, DISK_LIMIT_MB * MB),
            (Resource::Cpu, 2 * plan.limits.time().as_secs() + 2),
        ],
        _ => vec![(Resource::Nofile, 64), (Resource::Fsize, 0)],
    });
    let within_ours = |(resource, wanted): (Resource, u64)| {
        let limit = Some(wanted.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        (resource, Rlimit { current: limit, maximum: limit })
    };
    limits.into_iter().map(within_ours).collect()
}

/// What a new process needs between its birth and `execve`.
struct Launch<'a> {
    arguments: Vec<*const c_char>,
    environment: Vec<*const c_char>,
    limits: &'a [(Resource, Rlimit)],
    streams: Streams,
    failure: Option<io::Error>,
}

/// The standard library would copy the helper's memory to run code before `execve`. This shares it.
fn spawn(command: &[CString], limits: &[(Resource, Rlimit)], streams: Streams) -> io::Result<Pid> {
    let mut launch = Launch {
        arguments: command.iter().map(|word| word.as_ptr()).chain([ptr::null()]).collect(),
        environment: ENVIRONMENT.iter().map(|pair| pair.as_ptr()).chain([ptr::null()]).collect(),
        limits,
        streams,
        failure: None,
    };
    let mut stack = [0u128; 2048];
    let (top, flags) = (stack.as_mut_ptr_range().end, libc::CLONE_VM | libc::CLONE_VFORK);
    // SAFETY: this thread waits until the child has executed or ended, so the child has `launch`
    // and `stack` to itself.
    let pid = unsafe { libc::clone(child, top.cast(), flags | libc::SIGCHLD, (&raw mut launch).cast()) };
    let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
    let Some(failure) = launch.failure else { return Ok(pid) };
    waitpid(Some(pid), WaitOptions::empty())?;
    Err(failure)
}

extern "C" fn child(launch: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Launch`, and waits.
    let launch = unsafe { &mut *launch.cast::<Launch>() };
    launch.failure = launch.execute().err();
    127
}

impl Launch<'_> {
    /// Returns only if it fails. It must not allocate.
    fn execute(&self) -> io::Result<()> {
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        for &(resource, limit) in self.limits {
            setrlimit(resource, limit)?;
        }
        // SAFETY: the descriptors are open, and both lists are of C strings and end in null.
        unsafe {
            for (stream, number) in self.streams.iter().zip(0..) {
                if libc::dup2(stream.as_raw_fd(), number) < 0 {
                    return Err(io::Error::last_os_error());
                }
            }
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            libc::execve(self.arguments[0], self.arguments.as_ptr(), self.environment.as_ptr());
        }
        Err(io::Error::last_os_error())
    }
}
