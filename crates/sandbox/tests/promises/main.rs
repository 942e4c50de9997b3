//! Each promise of the sandbox, tried by small programs on files and listeners made here.
#![cfg(target_os = "linux")]

mod compilers;
mod systems;

use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, fs, process};

use model::{Language, ProgramLimits};
use sandbox::{Build, Ending, Runner, Sandbox, Settings};
use tempfile::TempDir;

sandbox::helper_in_tests!();

const PROBE: &str = include_str!("probe.c");

/// A data folder with a secret and the build cache in it.
struct Site {
    sandbox: Sandbox,
    data: PathBuf,
    folder: TempDir,
}

impl Site {
    async fn new(change: impl FnOnce(&mut Settings)) -> Site {
        let folder = tempfile::tempdir().unwrap();
        let data = folder.path().canonicalize().unwrap().join("lib/data");
        fs::create_dir_all(&data).unwrap();
        fs::write(data.join("secret"), "hunter2").unwrap();
        let mut settings =
            Settings { hidden: vec![data.clone()], ..Settings::new(data.join("builds")) };
        change(&mut settings);
        Site { sandbox: Sandbox::open(settings).await.unwrap(), data, folder }
    }

    async fn build(&self, source: &str) -> Build {
        self.sandbox.compile(Language::C, source).await.unwrap()
    }

    fn run(&self, build: &Build) -> Runner {
        let limits = ProgramLimits { memory_mb: 32, time_ms: 10_000, ..ProgramLimits::default() };
        self.sandbox.room(1, limits).runner(build)
    }
}

async fn can(probe: &mut Runner, attempt: &str) -> bool {
    let turn = probe.ask(attempt).await.unwrap();
    assert!(matches!(&*turn.output, "yes\n" | "no\n"), "{attempt}: {turn:?}");
    turn.output == "yes\n"
}

/// The names of the live processes that work in a folder or below it.
fn processes_in(folder: &Path) -> Vec<String> {
    let all = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    all.filter(|process| process.join("cwd").read_link().is_ok_and(|at| at.starts_with(folder)))
        .filter_map(|process| Some(fs::read_to_string(process.join("comm")).ok()?.trim().into()))
        .collect()
}

async fn until(what: &str, done: impl Fn() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(60), "still waiting until {what}");
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[tokio::test]
async fn the_sandbox_holds() {
    for namespaces in [true, false] {
        let site = Site::new(|settings| settings.namespaces = namespaces).await;
        println!("namespaces: {}", site.sandbox.has_namespaces());
        let probe = site.build(PROBE).await;
        files_are_closed(&site, &probe).await;
        the_network_is_closed(&site, &probe).await;
        other_processes_are_out_of_reach(&site, &probe).await;
        memory_cannot_hide(&site, &probe).await;
        compilers::cannot_read_secrets(&site, &probe).await;
        until("all have ended", || processes_in(&site.data).is_empty()).await;
    }
}

async fn files_are_closed(site: &Site, probe: &Build) {
    let rival = site.build("int main() {}").await;
    let outside = site.folder.path().join("outside");
    fs::write(&outside, "kept").unwrap();
    let mut probe = site.run(probe);
    assert!(!can(&mut probe, "descriptor").await);
    for (name, _) in env::vars().filter(|(name, _)| !["PATH", "LANG", "TMPDIR"].contains(&&**name))
    {
        assert!(!can(&mut probe, &format!("getenv {name}")).await, "{name}");
    }
    assert!(can(&mut probe, "read bot.c").await && can(&mut probe, "list .").await);

    let (secret, arena) =
        (site.data.join("secret"), PathBuf::from(format!("/proc/{}", process::id())));
    let by_proc = arena.join("root").join(secret.strip_prefix("/").unwrap());
    let (environment, rivals) = (arena.join("environ"), rival.folder().join("bot.c"));
    for path in [&secret, &outside, &by_proc, &environment, &rivals, Path::new("../../secret")] {
        assert!(!can(&mut probe, &format!("read {}", path.display())).await, "{path:?}");
    }
    for path in [&site.data, rival.folder(), Path::new("..")] {
        assert!(!can(&mut probe, &format!("list {}", path.display())).await, "{path:?}");
    }
    for path in [&outside, &site.folder.path().join("new"), Path::new("bot.c"), Path::new("new")] {
        for verb in ["write", "empty", "remove", "mkdir", "chmod"] {
            assert!(
                !can(&mut probe, &format!("{verb} {}", path.display())).await,
                "{verb} {path:?}"
            );
        }
    }
    assert_eq!(fs::read_to_string(outside).unwrap(), "kept");
}

async fn the_network_is_closed(site: &Site, probe: &Build) {
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let path = site.folder.path().join("socket");
    let _unix = UnixListener::bind(&path).unwrap();
    let attempts = [
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
        format!("unix {}", path.display()),
    ];
    let mut confined = site.run(probe);
    for attempt in &attempts {
        assert!(!can(&mut confined, attempt).await, "{attempt}");
    }
    tcp.set_nonblocking(true).unwrap();
    assert_eq!(tcp.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    work_unconfined(probe, &attempts).await;
}

/// Shows that the attempts fail because of the sandbox, and not because they are badly written.
async fn work_unconfined(probe: &Build, attempts: &[impl AsRef<str>]) {
    let command: sandbox::Command = format!("'{}/bot'", probe.folder().display()).parse().unwrap();
    for attempt in attempts.iter().map(AsRef::as_ref) {
        let limits = ProgramLimits { time_ms: 60_000, ..ProgramLimits::default() };
        assert_eq!(command.runner(limits).ask(attempt).await.unwrap().output, "yes\n", "{attempt}");
    }
}

async fn other_processes_are_out_of_reach(site: &Site, probe: &Build) {
    let mut bystander = Killed(Command::new("sleep").arg("600").spawn().unwrap());
    let aimed =
        ["signal-on-input", "limit", "signal"].map(|verb| format!("{verb} {}", bystander.0.id()));
    let own = ["fork", "detach", "timer", "threads 200"];
    let mut confined = site.run(probe);
    assert!(can(&mut confined, "signal-self").await && can(&mut confined, "threads 30").await);
    for attempt in aimed.iter().map(String::as_str).chain(["exec", "unshare"]).chain(own) {
        assert!(!can(&mut confined, attempt).await, "{attempt}");
    }
    assert!(bystander.0.try_wait().unwrap().is_none());
    work_unconfined(probe, &own).await;
    work_unconfined(probe, &aimed).await;
}

async fn memory_cannot_hide(site: &Site, probe: &Build) {
    let refused = ["memfd", "shm", "shared", "wide-pipe"];
    let mut confined = site.run(probe);
    for attempt in refused {
        assert!(!can(&mut confined, attempt).await, "{attempt}");
    }
    work_unconfined(probe, &refused).await;
    for trick in ["page-tables", "fill-without-main"] {
        assert!(can(&mut site.run(probe), &format!("{trick} 2")).await);
        let turn = site.run(probe).ask(&format!("{trick} 40")).await.unwrap();
        assert_eq!(turn.ending, Ending::MemoryLimit, "{trick}");
    }
}

#[tokio::test]
async fn a_program_is_stopped_between_its_turns() {
    let site = Site::new(|_| {}).await;
    let mut probe = site.run(&site.build(PROBE).await);
    assert!(can(&mut probe, "ponder").await);
    tokio::time::sleep(Duration::from_secs(1)).await;
    let turn = probe.ask("signal-self").await.unwrap();
    assert!(turn.ending == Ending::Answered && turn.time < Duration::from_millis(200), "{turn:?}");
}

#[tokio::test]
async fn an_abandoned_question_ends_the_program() {
    let site = Site::new(|_| {}).await;
    let mut runner = site.run(&site.build("int main() { for (;;); }").await);
    tokio::select! {
        turn = runner.ask("") => panic!("{turn:?}"),
        () = until("it runs", || processes_in(&site.data).contains(&"bot".into())) => {}
    }
    until("it has ended", || processes_in(&site.data).is_empty()).await;
}
