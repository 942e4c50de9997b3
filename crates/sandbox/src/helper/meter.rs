//! Reads what a sandbox's processes use.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use super::files::entries;

/// A program has one member. A compiler has one for each tool that it runs.
#[derive(Default)]
pub struct Meter {
    members: Vec<Member>,
    /// The processor time that earlier turns have accounted for.
    spent: Duration,
    /// The most memory seen in this turn.
    pub peak_kb: u64,
}

struct Member {
    folder: PathBuf,
    /// Kept open, since opening costs more than reading.
    status: File,
    clear_refs: Option<File>,
    clock: libc::clockid_t,
    /// Its last reading, which stands once the member has gone.
    cpu: Duration,
}

impl Meter {
    pub fn add(&mut self, pid: Pid) -> io::Result<()> {
        let folder = PathBuf::from(format!("/proc/{}", pid.as_raw_pid()));
        if self.members.iter().all(|member| member.folder != folder) {
            let (status, mut clock) = (File::open(folder.join("status"))?, 0);
            // SAFETY: it writes one clock id.
            match unsafe { libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) } {
                0 => {}
                error => return Err(io::Error::from_raw_os_error(error)),
            }
            let cpu = Duration::ZERO;
            self.members.push(Member { folder, status, clear_refs: None, clock, cpu });
        }
        Ok(())
    }

    /// The processor time of all threads since the last turn ended.
    pub fn cpu(&mut self) -> Duration {
        self.members.iter_mut().map(Member::cpu).sum::<Duration>() - self.spent
    }

    /// Brings `peak_kb` up to date.
    pub fn read_memory(&mut self) {
        self.peak_kb = self.peak_kb.max(self.members.iter().filter_map(Member::peak_kb).sum());
    }

    /// Starts the next turn's measures from here. `cpu` is what this turn was charged for.
    pub fn end_turn(&mut self, cpu: Duration) {
        self.spent += cpu;
        self.peak_kb = 0;
        for member in &mut self.members {
            // If this fails the process has ended, or its peak stays that of an earlier move.
            let open = || File::options().write(true).open(member.folder.join("clear_refs")).ok();
            member.clear_refs = member.clear_refs.take().or_else(open);
            let _ = member.clear_refs.as_ref().map(|file| file.write_at(b"5", 0));
        }
    }

    pub fn threads(&self) -> u64 {
        self.members.iter().flat_map(Member::threads).count() as u64
    }

    /// Whether no thread runs or waits for a core or the disk.
    pub fn is_asleep(&self) -> bool {
        self.members.iter().flat_map(Member::threads).all(|thread| {
            let stat = fs::read(thread.join("stat")).unwrap_or_default();
            // The state follows the name, which is in brackets and may hold any byte.
            let name_end = stat.iter().rposition(|&byte| byte == b')');
            !matches!(name_end.and_then(|end| stat.get(end + 2)), Some(b'R' | b'D'))
        })
    }
}

impl Member {
    fn cpu(&mut self) -> Duration {
        let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: it writes one `timespec`.
        if unsafe { libc::clock_gettime(self.clock, &mut now) } == 0 {
            self.cpu = self.cpu.max(Duration::new(now.tv_sec as u64, now.tv_nsec as u32));
        }
        self.cpu
    }

    fn threads(&self) -> impl Iterator<Item = PathBuf> + use<> {
        entries(&self.folder.join("task"))
    }

    fn peak_kb(&self) -> Option<u64> {
        let mut status = [0; 4096];
        let length = self.status.read_at(&mut status, 0).ok()?;
        // Once the first thread has ended, only the others show the memory.
        let by_thread = |thread: PathBuf| peak_kb(&fs::read(thread.join("status")).ok()?);
        peak_kb(&status[..length]).or_else(|| self.threads().find_map(by_thread))
    }
}

/// The peak resident size, with the page tables and swapped pages that it leaves out.
fn peak_kb(status: &[u8]) -> Option<u64> {
    let sizes = status.split(|&byte| byte == b'\n').filter_map(|line| {
        let names: [&[u8]; 3] = [b"VmHWM:", b"VmPTE:", b"VmSwap:"];
        let size = names.iter().find_map(|name| line.strip_prefix(*name))?.strip_suffix(b"kB")?;
        str::from_utf8(size.trim_ascii()).ok()?.parse::<u64>().ok()
    });
    sizes.take(3).reduce(|sum, size| sum + size)
}
