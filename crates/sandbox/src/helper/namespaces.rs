//! The second wall, where the system allows it: a world in which little else exists.

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::Context;
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change,
    unmount,
};
use rustix::process::{Pid, getegid, geteuid, pivot_root};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use crate::plan::{Plan, Role};

const NOBODY: u32 = 65534;
/// Where the machine's root is while the new one is furnished.
const OLD: &str = "/.old";

/// Must be called while the process has one thread.
pub fn enter(plan: &Plan) -> anyhow::Result<()> {
    let links: Vec<_> =
        plan.readable.iter().filter_map(|path| Some((path, path.read_link().ok()?))).collect();
    let readable: BTreeSet<PathBuf> =
        plan.readable.iter().filter_map(|path| path.canonicalize().ok()).collect();

    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    let kinds = UnshareFlags::NEWUSER | UnshareFlags::NEWNS | UnshareFlags::NEWNET;
    // SAFETY: the table of descriptors is not among the things unshared.
    unsafe { unshare_unsafe(kinds | UnshareFlags::NEWIPC | UnshareFlags::NEWUTS) }?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{NOBODY} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{NOBODY} {group} 1"))?;
    rustix::system::sethostname(b"sandbox")?;

    // Any folder will do to make the new root on: the pivot uncovers it again.
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    mount("tmpfs", &plan.folder, "tmpfs", MountFlags::NOSUID, c"size=1m")?;
    let old = under(&plan.folder, OLD.as_ref());
    fs::create_dir(&old)?;
    pivot_root(&plan.folder, &old)?;
    env::set_current_dir("/")?;

    // In this order a folder comes before what it holds, which then needs no mount of its own.
    for path in readable.iter().map(PathBuf::as_path).chain([Path::new("/dev/null")]) {
        if path.symlink_metadata().is_err() {
            bind(path)?;
        }
    }
    let streams = [("stdin", 0), ("stdout", 1), ("stderr", 2)];
    for (name, number) in streams {
        symlink(format!("/proc/self/fd/{number}"), format!("/dev/{name}"))?;
    }
    for (path, target) in links.iter().filter(|(path, _)| path.symlink_metadata().is_err()) {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        symlink(target, path)?;
    }
    bind(&plan.folder)?;
    // The helper measures through it, and runtimes follow its links. Landlock lets them open none
    // of its files.
    bind("/proc".as_ref())?;
    unmount(OLD, UnmountFlags::DETACH)?;

    set_read_only(c"/", libc::AT_RECURSIVE, true)?;
    set_read_only(c"/proc", 0, false)?;
    if plan.role == Role::Compiler {
        env::set_current_dir(&plan.folder)?;
        set_read_only(c".", 0, false)?;
    }
    Ok(())
}

fn under(root: &Path, path: &Path) -> PathBuf {
    root.join(path.strip_prefix("/").unwrap_or(path))
}

fn bind(path: &Path) -> anyhow::Result<()> {
    let source = under(OLD.as_ref(), path);
    let mounted = || {
        if source.is_dir() {
            fs::create_dir_all(path)?;
        } else {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::File::create_new(path)?;
        }
        io::Result::Ok(mount_bind_recursive(&source, path)?)
    };
    mounted().with_context(|| format!("cannot mount {}", path.display()))
}

fn set_read_only(path: &std::ffi::CStr, flags: i32, read_only: bool) -> io::Result<()> {
    let bit = libc::MOUNT_ATTR_RDONLY;
    let (attr_set, attr_clr) = if read_only { (bit, 0) } else { (0, bit) };
    let change = libc::mount_attr { attr_set, attr_clr, propagation: 0, userns_fd: 0 };
    let (here, size) = (libc::AT_FDCWD, size_of_val(&change));
    // SAFETY: both pointers are valid for the call, and the size is the structure's.
    let done = unsafe {
        libc::syscall(libc::SYS_mount_setattr, here, path.as_ptr(), flags, &raw const change, size)
    };
    if done < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Puts this thread's future children in a namespace of process ids, and starts its first process.
/// The kernel ends the others when that one ends, which it does with this thread.
pub fn start_init() -> io::Result<Pid> {
    // SAFETY: the table of descriptors is not unshared, and the child makes only system calls.
    unsafe {
        unshare_unsafe(UnshareFlags::NEWPID)?;
        match libc::fork() {
            0 => {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                libc::syscall(libc::SYS_close_range, 0, u32::MAX, 0);
                // This reaps the orphans that it inherits.
                libc::signal(libc::SIGCHLD, libc::SIG_IGN);
                loop {
                    libc::pause();
                }
            }
            pid => Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error),
        }
    }
}
