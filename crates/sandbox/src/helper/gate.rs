//! Rules on the system calls that depend on who makes them, or how often. It looks only at
//! arguments in registers, which the caller cannot change while it waits.

use std::io;
use std::mem::zeroed;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;

use rustix::io::Errno;
use rustix::process::Pid;

use super::process::Process;
use crate::plan::{Plan, Role};

/// A program's threads at one time.
const THREADS: u64 = 64;
/// A compiler's processes, and its threads, from its start to its end.
const COMPILER_PROCESSES: u32 = 16;
const COMPILER_THREADS: u32 = 256;

pub struct Gate {
    pub listener: OwnedFd,
}

/// A system call that waits for a decision.
pub struct Knock {
    id: u64,
    pub thread: Pid,
    pub call: i64,
    first_argument: u64,
}

impl Gate {
    /// Call it when the listener is readable. It gives nothing if the caller has gone meanwhile.
    pub fn next(&self) -> Option<Knock> {
        // SAFETY: the structure is plain numbers, and is the one that this request fills.
        let notice = unsafe {
            let mut notice: libc::seccomp_notif = zeroed();
            let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
            (libc::ioctl(self.listener.as_raw_fd(), request, &mut notice) == 0).then_some(notice)?
        };
        Some(Knock {
            id: notice.id,
            thread: Pid::from_raw(notice.pid as i32)?,
            call: notice.data.nr.into(),
            first_argument: notice.data.args[0],
        })
    }

    pub fn answer(&self, knock: &Knock, decision: Result<(), Errno>) {
        let (error, flags) = match decision {
            Ok(()) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Err(error) => (-error.raw_os_error(), 0),
        };
        let response = libc::seccomp_notif_resp { id: knock.id, val: 0, error, flags };
        // SAFETY: this request reads that structure. It fails only if the caller no longer waits.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &response) };
    }

    /// Decides the call that waits, made by `process` or by something that it started.
    pub fn rule(&self, plan: &Plan, process: &mut Process) -> io::Result<()> {
        let Some(knock) = self.next() else { return Ok(()) };
        let compiler = plan.role == Role::Compiler;
        let permit = |allowed, error| if allowed { Ok(()) } else { Err(error) };
        let decision = match knock.call {
            libc::SYS_exit_group => {
                // The last moment at which its peak can be read.
                process.meter.read_memory();
                Ok(())
            }
            libc::SYS_mmap | libc::SYS_mremap => {
                process.overreached = true;
                Err(Errno::NOMEM)
            }
            libc::SYS_kill | libc::SYS_tgkill => {
                permit(signals_itself(&knock, plan.namespaces), Errno::PERM)
            }
            libc::SYS_execve if compiler => {
                process.meter.add(knock.thread)?;
                Ok(())
            }
            libc::SYS_execve => Err(Errno::PERM),
            _ if starts_thread(&knock) && compiler => {
                process.threads_started += 1;
                permit(process.threads_started <= COMPILER_THREADS, Errno::AGAIN)
            }
            _ if starts_thread(&knock) => permit(process.meter.threads() < THREADS, Errno::AGAIN),
            _ if compiler => {
                process.processes_started += 1;
                permit(process.processes_started <= COMPILER_PROCESSES, Errno::AGAIN)
            }
            _ => Err(Errno::PERM),
        };
        self.answer(&knock, decision);
        Ok(())
    }
}

/// A thread with a table of descriptors of its own would multiply the limit on them.
fn starts_thread(knock: &Knock) -> bool {
    let thread = (libc::CLONE_THREAD | libc::CLONE_FILES) as u64;
    knock.call == libc::SYS_clone && knock.first_argument & thread == thread
}

fn signals_itself(knock: &Knock, namespaces: bool) -> bool {
    let (target, thread) = (knock.first_argument as i32, knock.thread.as_raw_pid());
    // In a namespace the numbers are not ours, but name only the sandbox's own processes.
    target > 0 && (namespaces || Path::new(&format!("/proc/{target}/task/{thread}")).exists())
}
