//! Which system calls a sandbox may make. Any that is not listed fails as if the kernel lacked it,
//! which is the answer that libraries know how to fall back from.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Eq, Gt, Lt, MaskedEq};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use crate::plan::Role;

#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_write, SYS_writev, SYS_lseek, SYS_close,
    SYS_dup, SYS_dup3, SYS_pipe2, SYS_eventfd2, SYS_ppoll, SYS_pselect6,
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask,
    SYS_brk, SYS_munmap, SYS_mprotect, SYS_mremap,
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_getcpu, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_setitimer, SYS_getitimer,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times, SYS_getrusage, SYS_getrandom, SYS_uname, SYS_sysinfo,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    // Landlock rules on these, and lets only a compiler through.
    SYS_mkdirat, SYS_unlinkat, SYS_renameat2,
    // The gate rules on these.
    SYS_execve, SYS_kill, SYS_tgkill,
];

/// Older forms of calls in that list.
#[rustfmt::skip]
const OLDER: &[c_long] = cfg_select! {
    target_arch = "x86_64" => &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_dup2, SYS_pipe, SYS_poll, SYS_select,
        SYS_epoll_wait, SYS_pause, SYS_alarm, SYS_time, SYS_arch_prctl, SYS_getrlimit,
        SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_vfork,
    ],
    _ => &[],
};

/// For each call, the ways in which its arguments may match. With none, all do.
#[derive(Default)]
struct Rules(BTreeMap<c_long, Vec<SeccompRule>>);

/// An argument's place, and the test that it must pass.
type Test = (u8, SeccompCmpOp, u64);

fn is(place: u8, value: c_int) -> Test {
    (place, Eq, value as u64)
}

fn lacks(place: u8, bits: c_int) -> Test {
    (place, MaskedEq(bits as u64), 0)
}

fn has(place: u8, bits: c_int) -> Test {
    (place, MaskedEq(bits as u64), bits as u64)
}

impl Rules {
    fn always(&mut self, calls: &[c_long]) {
        self.0.extend(calls.iter().map(|&call| (call, Vec::new())));
    }

    fn when(&mut self, call: c_long, tests: &[Test]) {
        let condition = |(place, test, value): &Test| {
            // Only sizes are tested for being greater, and only they fill a whole register.
            let width = if *test == Gt { Qword } else { Dword };
            SeccompCondition::new(*place, width, test.clone(), *value).expect("it has that place")
        };
        let rule = SeccompRule::new(tests.iter().map(condition).collect());
        self.0.entry(call).or_default().push(rule.expect("there is a test"));
    }

    fn compile(self, matched: SeccompAction, other: SeccompAction) -> anyhow::Result<BpfProgram> {
        let machine = std::env::consts::ARCH.try_into()?;
        Ok(SeccompFilter::new(self.0, other, matched, machine)?.try_into()?)
    }
}

fn allowed(role: Role) -> Rules {
    let mut rules = Rules::default();
    rules.always(HARMLESS);
    rules.always(OLDER);

    // Early Landlock lets a file be emptied by an open that does not ask to write, and no
    // Landlock judges an open with the fourth access mode, which asks for neither right.
    let opens = [
        (SYS_openat, 2),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, 1),
    ];
    for (call, flags) in opens {
        rules.when(call, &[lacks(flags, O_TRUNC | O_ACCMODE)]);
        for mode in [O_WRONLY, O_RDWR] {
            rules.when(call, &[(flags, MaskedEq(O_ACCMODE as u64), mode as u64)]);
        }
    }
    // Shared anonymous pages, huge pages and paged-out ones can leave the resident size, and a
    // mapping that grows down escapes the limit on data.
    let plain = lacks(3, MAP_GROWSDOWN | MAP_HUGETLB);
    rules.when(SYS_mmap, &[plain.clone(), lacks(3, MAP_SHARED)]);
    rules.when(SYS_mmap, &[plain, lacks(3, MAP_ANONYMOUS)]);
    rules.when(SYS_madvise, &[(2, Lt, MADV_PAGEOUT as u64)]);

    let spaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC;
    rules.when(SYS_clone, &[lacks(0, spaces | CLONE_NEWUTS | CLONE_NEWCGROUP | CLONE_PARENT)]);
    rules.when(SYS_prlimit64, &[is(0, 0)]);
    rules.when(SYS_prctl, &[is(0, PR_SET_PDEATHSIG), is(1, SIGKILL)]);
    for option in [PR_SET_NAME, PR_GET_NAME] {
        rules.when(SYS_prctl, &[is(0, option)]);
    }
    // Not locks, not signals on input, and not larger pipes.
    for command in [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL] {
        rules.when(SYS_fcntl, &[is(1, command)]);
    }
    for request in [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX] {
        rules.when(SYS_ioctl, &[is(1, request as c_int)]);
    }
    if role == Role::Compiler {
        rules.always(&[SYS_pwrite64, SYS_ftruncate, SYS_recvfrom]);
        // Java and Rust talk to themselves through such pairs, which can reach nothing else.
        for kind in [SOCK_STREAM, SOCK_SEQPACKET | SOCK_CLOEXEC] {
            rules.when(SYS_socketpair, &[is(0, AF_UNIX), is(1, kind)]);
        }
    }
    rules
}

/// The calls that wait for the gate's decision.
fn gated(largest_block: u64) -> Rules {
    let mut rules = Rules::default();
    rules.always(&[SYS_clone, SYS_execve, SYS_kill, SYS_tgkill, SYS_exit_group]);
    #[cfg(target_arch = "x86_64")]
    rules.always(&[SYS_vfork]);
    rules.when(SYS_mmap, &[(1, Gt, largest_block), has(2, PROT_WRITE)]);
    rules.when(SYS_mremap, &[(2, Gt, largest_block)]);
    rules
}

/// Confines this thread and all that it starts. Gives the descriptor on which gated calls arrive.
pub fn confine(role: Role, largest_block: u64) -> anyhow::Result<OwnedFd> {
    // Seccompiler has no action that notifies, so another stands in for it.
    let mut gate = gated(largest_block).compile(SeccompAction::Trace(0), SeccompAction::Allow)?;
    for step in &mut gate {
        if (u32::from(step.code), step.k) == (BPF_RET | BPF_K, SECCOMP_RET_TRACE) {
            step.k = SECCOMP_RET_USER_NOTIF;
        }
    }
    let program = sock_fprog { len: gate.len().try_into()?, filter: gate.as_mut_ptr().cast() };
    let (mode, flags) = (SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER);
    // SAFETY: `program` points to that many instructions, and the result is a new descriptor.
    let listener = match unsafe { syscall(SYS_seccomp, mode, flags, &raw const program) } {
        ..0 => return Err(io::Error::last_os_error().into()),
        // SAFETY: nothing else owns it.
        descriptor => unsafe { OwnedFd::from_raw_fd(descriptor as c_int) },
    };
    let missing = SeccompAction::Errno(ENOSYS as u32);
    seccompiler::apply_filter(&allowed(role).compile(SeccompAction::Allow, missing)?)?;
    Ok(listener)
}
