//! Runs tests of this binary again as another user, on a lesser system, or to be killed.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::*;

fn rerun(test: &str) -> Command {
    // By this path another user can start it wherever the checkout lies.
    let mut command = Command::new("/proc/self/exe");
    command.args([test, "--exact", "--include-ignored", "--nocapture"]).current_dir("/");
    command
}

/// As Docker's default profile does, for instance.
fn refusing(mut command: Command, call: i64) -> Command {
    let (refuse, machine) =
        (SeccompAction::Errno(libc::EPERM as u32), env::consts::ARCH.try_into().unwrap());
    let filter = SeccompFilter::new([(call, vec![])].into(), SeccompAction::Allow, refuse, machine);
    let filter: BpfProgram = filter.unwrap().try_into().unwrap();
    // SAFETY: the closure only makes system calls.
    unsafe {
        command.pre_exec(move || {
            seccompiler::apply_filter(&filter).map_err(|_| ErrorKind::Other.into())
        })
    };
    command
}

fn passes(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && said.contains("1 passed"), "{said}");
    said
}

#[test]
fn it_holds_for_an_ordinary_user() {
    if !rustix::process::geteuid().is_root() {
        return println!("skipped: all the other tests run as an ordinary user");
    }
    passes(rerun("the_sandbox_holds").uid(65534).gid(65534).env_remove("TMPDIR"));
}

#[test]
fn it_holds_where_namespaces_are_refused() {
    let said = passes(&mut refusing(rerun("the_sandbox_holds"), libc::SYS_unshare));
    assert!(said.contains("namespaces: false") && !said.contains("namespaces: true"));
}

#[test]
fn programs_are_refused_where_it_cannot_hold() {
    for (call, reason) in
        [(libc::SYS_landlock_create_ruleset, "Landlock"), (libc::SYS_seccomp, "seccomp")]
    {
        let said = passes(&mut refusing(rerun("systems::print_the_refusal"), call));
        assert!(said.contains(reason), "{said}");
    }
}

#[tokio::test]
#[ignore = "a part of another test"]
async fn print_the_refusal() {
    let cache = tempfile::tempdir().unwrap();
    println!("{}", Sandbox::open(Settings::new(cache.path())).await.unwrap_err());
}

/// The runtime here is a compiler's home, whose `lib` holds the data folder.
#[test]
fn the_data_folder_stays_hidden_inside_a_runtime() {
    let home = tempfile::tempdir().unwrap();
    let (bin, lib) = (home.path().join("bin"), home.path().join("lib"));
    for folder in [&bin, &lib.join("deep/data")] {
        fs::create_dir_all(folder).unwrap();
    }
    fs::write(bin.join("gcc"), "#!/bin/sh\nexec /usr/bin/gcc \"$@\"\n").unwrap();
    fs::set_permissions(bin.join("gcc"), PermissionsExt::from_mode(0o755)).unwrap();
    for file in ["deep/data/secret", "deep/library"] {
        fs::write(lib.join(file), "int main() {}").unwrap();
    }
    symlink("deep/data", lib.join("shortcut")).unwrap();
    passes(rerun("systems::read_around_the_data_folder").env("PATH", &bin).env("LIB", &lib));
}

#[tokio::test]
#[ignore = "a part of another test"]
async fn read_around_the_data_folder() {
    let lib = PathBuf::from(env::var("LIB").unwrap());
    for namespaces in [true, false] {
        let site = Site::new(|settings| {
            settings.namespaces = namespaces;
            settings.hidden.push(lib.join("shortcut"));
        })
        .await;
        for (file, readable) in
            [("deep/library", true), ("deep/data/secret", false), ("shortcut/secret", false)]
        {
            let source = format!("#include {:?}", lib.join(file));
            let built = site.sandbox.compile(Language::C, &source).await;
            assert_eq!(built.is_ok(), readable, "{file}: {built:?}");
        }
        let offered: Vec<_> =
            site.sandbox.languages().await.iter().map(|found| found.language).collect();
        assert_eq!(offered, [Language::C], "nothing else is on this PATH");
    }
}

#[tokio::test]
async fn nothing_outlives_a_killed_arena() {
    for namespaces in ["true", "false"] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = rerun("systems::keep_busy");
        command.env("TMPDIR", folder.path()).env("NAMESPACES", namespaces).stdout(Stdio::null());
        let arena = Killed(command.spawn().unwrap());
        let count =
            |name| processes_in(folder.path()).iter().filter(|found| *found == name).count();
        until("they all run", || count("bot") == 2 && count("cc1") == 1).await;
        drop(arena);
        until("they have all ended", || processes_in(folder.path()).is_empty()).await;
    }
}

/// One program waits for its turn, one thinks, and a compiler works. No limit will end them.
#[tokio::test]
#[ignore = "a part of another test"]
async fn keep_busy() {
    let limits = ProgramLimits { time_ms: 600_000, ..ProgramLimits::default() };
    let site = Site::new(|settings| {
        settings.namespaces = env::var("NAMESPACES").unwrap() == "true";
        settings.compiler_limits = limits;
    })
    .await;
    let mut waiting = site.run(&site.build(PROBE).await);
    assert!(can(&mut waiting, "ponder").await);
    let mut thinking =
        site.sandbox.room(1, limits).runner(&site.build("int main() { for (;;); }").await);
    // Its own output is a pipe that never ends.
    let _ = tokio::join!(thinking.ask(""), site.build("#include \"/dev/stderr\""));
}
