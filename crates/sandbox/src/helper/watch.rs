//! One turn: feeds a process its request, collects what it writes, and holds it to its limits.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use anyhow::ensure;
use model::ProgramLimits;
use rustix::io::{Errno, ioctl_fionread, read, write};

use super::gate::Gate;
use super::process::Process;
use super::{TICK, files};
use crate::log::Log;
use crate::plan::{DISK_LIMIT_MB, Plan, Role};
use crate::turn::has_line;
use crate::{Ending, Turn};

/// What a pipe holds, so one read takes all that was written.
const PIPE_SIZE: usize = 64 * 1024;

struct Watch<'a> {
    plan: &'a Plan,
    process: &'a mut Process,
    unsent: &'a [u8],
    sent: u64,
    output: Vec<u8>,
    log: Log,
    /// Processor time at the last tick.
    ticked_cpu: Duration,
    /// Time spent sleeping, as far as the ticks saw.
    asleep: Duration,
    /// Start-up that is not charged.
    free: Duration,
}

pub fn turn(
    plan: &Plan,
    gate: &Gate,
    process: &mut Process,
    request: String,
    socket: &UnixStream,
) -> anyhow::Result<Turn> {
    let mut watch = Watch {
        plan,
        process,
        unsent: request.as_bytes(),
        sent: 0,
        output: Vec::new(),
        log: Log::default(),
        ticked_cpu: Duration::ZERO,
        asleep: Duration::ZERO,
        free: Duration::ZERO,
    };
    watch.process.resume()?;
    watch.feed();
    let ending = watch.follow(gate, socket)?;
    Ok(watch.finish(ending)?)
}

impl Watch<'_> {
    /// Waits for the turn's end. `None` means that the process ended by itself.
    fn follow(&mut self, gate: &Gate, socket: &UnixStream) -> anyhow::Result<Option<Ending>> {
        let start = Instant::now();
        // Generous, since it is only there in case the machine is too busy to charge anything.
        let deadline = start + 10 * (self.plan.limits.time() + ProgramLimits::FREE_START);
        let mut tick = start + TICK;
        loop {
            let process = &*self.process;
            let feeding = !self.unsent.is_empty() || !process.has_read;
            let [gone, knocked, writable, said, logged, ended] = ready(
                [
                    (Some(socket.as_raw_fd()), libc::POLLIN),
                    (Some(gate.listener.as_raw_fd()), libc::POLLIN),
                    (raw(&process.input).filter(|_| feeding), libc::POLLOUT),
                    (raw(&process.output), libc::POLLIN),
                    (raw(&process.errors), libc::POLLIN),
                    (Some(process.ended.as_raw_fd()), libc::POLLIN),
                ],
                tick.saturating_duration_since(Instant::now()),
            )?;
            ensure!(!gone, "the arena has gone");
            if writable {
                self.notice_reading();
                if !self.process.has_read {
                    // A full pipe that nobody has read is ready only because it was closed.
                    self.process.input = None;
                }
                self.feed();
            }
            if knocked {
                gate.rule(self.plan, self.process)?;
            }
            if said {
                take(&mut self.process.output, |bytes| self.output.extend_from_slice(bytes));
            }
            let answered = said && self.plan.role == Role::Resident && has_line(&self.output);
            if logged || answered {
                take(&mut self.process.errors, |bytes| self.log.push(bytes));
            }
            if self.process.overreached || self.output.len() > self.plan.limits.output_bytes() {
                return Ok(self.excess(Duration::ZERO));
            }
            if answered || ended {
                return Ok(answered.then_some(Ending::Answered));
            }
            let now = Instant::now();
            if now >= tick {
                tick = now + TICK;
                if let Some(ending) = self.tick().or((now > deadline).then_some(Ending::Stalled)) {
                    return Ok(Some(ending));
                }
            }
        }
    }

    fn feed(&mut self) {
        let Some(input) = &self.process.input else { return };
        match write(input, self.unsent) {
            Ok(count) => {
                self.unsent = &self.unsent[count..];
                self.sent += count as u64;
            }
            Err(Errno::AGAIN) => {}
            Err(_) => self.process.input = None,
        }
        self.close_input_when_done();
    }

    /// Only a program that stays running gets more than one request.
    fn close_input_when_done(&mut self) {
        if self.plan.role != Role::Resident && self.unsent.is_empty() && self.process.has_read {
            self.process.input = None;
        }
    }

    /// Ends the start-up if any of the request has been read.
    fn notice_reading(&mut self) {
        let Some(input) = self.process.input.as_ref().filter(|_| !self.process.has_read) else {
            return;
        };
        if ioctl_fionread(input).is_ok_and(|unread| unread < self.sent) {
            self.process.has_read = true;
            self.free = (self.process.meter.cpu() + self.asleep).min(ProgramLimits::FREE_START);
            self.close_input_when_done();
        }
    }

    fn tick(&mut self) -> Option<Ending> {
        self.notice_reading();
        let meter = &mut self.process.meter;
        let cpu = meter.cpu();
        if meter.is_asleep() {
            self.asleep += TICK.saturating_sub(cpu - self.ticked_cpu);
        }
        self.ticked_cpu = cpu;
        meter.read_memory();
        let starting = !self.process.has_read && self.plan.role != Role::Compiler;
        let free = if starting { ProgramLimits::FREE_START } else { self.free };
        self.excess((cpu + self.asleep).saturating_sub(free))
    }

    /// The limit that has been exceeded, if any has.
    fn excess(&self, charged: Duration) -> Option<Ending> {
        let Plan { limits, role, folder, .. } = self.plan;
        let memory_kb = u64::from(limits.memory_mb) * 1024;
        if self.process.overreached || self.process.meter.peak_kb > memory_kb {
            Some(Ending::MemoryLimit)
        } else if self.output.len() > limits.output_bytes() {
            Some(Ending::OutputLimit)
        } else if *role == Role::Compiler && files::disk_use(folder) > DISK_LIMIT_MB << 20 {
            Some(Ending::DiskLimit)
        } else {
            (charged > limits.time()).then_some(Ending::TimeLimit)
        }
    }

    fn finish(mut self, ending: Option<Ending>) -> io::Result<Turn> {
        self.notice_reading();
        let cpu = self.process.meter.cpu();
        self.process.meter.read_memory();
        let ending = match ending {
            Some(Ending::Answered) => Ending::Answered,
            stopped => {
                let status = self.process.end()?;
                take(&mut self.process.output, |bytes| self.output.extend_from_slice(bytes));
                take(&mut self.process.errors, |bytes| self.log.push(bytes));
                stopped.unwrap_or(status.into())
            }
        };
        let time = (cpu + self.asleep).saturating_sub(self.free);
        let ending = self.excess(time).unwrap_or(ending);
        let memory_kb = Some(self.process.meter.peak_kb).filter(|&peak| peak > 0);
        if ending == Ending::Answered {
            self.process.meter.end_turn(cpu);
        }
        self.output.truncate(self.plan.limits.output_bytes());
        let output = String::from_utf8_lossy(&self.output).into_owned();
        Ok(Turn { ending, output, log: self.log.into_text(), time, memory_kb })
    }
}

fn raw(stream: &Option<OwnedFd>) -> Option<i32> {
    stream.as_ref().map(OwnedFd::as_raw_fd)
}

/// Waits until some of the descriptors are ready, and tells which.
fn ready<const N: usize>(wanted: [(Option<i32>, i16); N], wait: Duration) -> io::Result<[bool; N]> {
    let mut polled =
        wanted.map(|(fd, events)| libc::pollfd { fd: fd.unwrap_or(-1), events, revents: 0 });
    let wait_ms = wait.as_micros().div_ceil(1000) as i32;
    // SAFETY: the array has that many entries.
    if unsafe { libc::poll(polled.as_mut_ptr(), N as libc::nfds_t, wait_ms) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(polled.map(|entry| entry.revents != 0))
}

/// Hands over what waits in a stream, and closes the stream at its end.
fn take(stream: &mut Option<OwnedFd>, mut keep: impl FnMut(&[u8])) {
    let Some(pipe) = stream else { return };
    match read(pipe, &mut [std::mem::MaybeUninit::uninit(); PIPE_SIZE]) {
        Ok((bytes, _)) if !bytes.is_empty() => keep(bytes),
        Err(Errno::AGAIN) => {}
        _ => *stream = None,
    }
}
