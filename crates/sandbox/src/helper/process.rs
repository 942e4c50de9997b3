use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use rustix::fs::{OFlags, fcntl_setfl};
use rustix::pipe::{PipeFlags, fcntl_setpipe_size, pipe_with};
use rustix::process::{
    Pid, PidfdFlags, Signal, WaitOptions, kill_process_group, pidfd_open, waitpgid, waitpid,
};

use super::meter::Meter;
use super::spawner::Spawner;

/// A process in the sandbox, with all that it starts. Dropping it ends them.
pub struct Process {
    pid: Pid,
    /// Readable once it has ended.
    pub ended: OwnedFd,
    /// Our ends of its streams, which never block. Each is `None` once closed.
    pub input: Option<OwnedFd>,
    pub output: Option<OwnedFd>,
    pub errors: Option<OwnedFd>,
    pub meter: Meter,
    /// Whether it has read from its input, which ends its start-up.
    pub has_read: bool,
    /// Whether it asked for a block of memory far beyond its limit.
    pub overreached: bool,
    pub threads_started: u32,
    pub processes_started: u32,
    paused: bool,
    status: Option<ExitStatus>,
}

impl Process {
    pub fn start(spawner: &Spawner) -> anyhow::Result<Process> {
        let pipe = || pipe_with(PipeFlags::CLOEXEC);
        let ((stdin, input), (output, stdout), (errors, stderr)) = (pipe()?, pipe()?, pipe()?);
        // A pipe of one page is full after any write, and so tells us when it has been read.
        fcntl_setpipe_size(&input, 1)?;
        for ours in [&input, &output, &errors] {
            fcntl_setfl(ours, OFlags::NONBLOCK)?;
        }
        let pid = spawner.spawn([stdin, stdout, stderr])?;
        let mut process = Process {
            pid,
            ended: pidfd_open(pid, PidfdFlags::empty())?,
            input: Some(input),
            output: Some(output),
            errors: Some(errors),
            meter: Meter::default(),
            has_read: false,
            overreached: false,
            threads_started: 0,
            processes_started: 0,
            paused: false,
            status: None,
        };
        process.meter.add(pid)?;
        Ok(process)
    }

    pub fn pause(&mut self) -> io::Result<()> {
        self.paused = true;
        Ok(kill_process_group(self.pid, Signal::STOP)?)
    }

    pub fn resume(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.paused) {
            kill_process_group(self.pid, Signal::CONT)?;
        }
        Ok(())
    }

    /// Ends whatever still runs, and waits until it has gone.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        // The leader is not yet reaped, so the group's number cannot have passed to another.
        kill_process_group(self.pid, Signal::KILL)?;
        let waited = waitpid(Some(self.pid), WaitOptions::empty())?;
        let (_, status) = waited.expect("a wait that may block gives a status");
        while waitpgid(self.pid, WaitOptions::empty()).is_ok() {}
        Ok(*self.status.insert(ExitStatus::from_raw(status.as_raw())))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It fails only if nothing is left to end.
        let _ = self.end();
    }
}
