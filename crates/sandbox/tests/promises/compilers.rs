//! Sources that turn the compiler against the machine, and the cache of builds.

use std::os::unix::fs::MetadataExt;

use model::SOURCE_LIMIT;
use sandbox::CompileError;

use super::*;

async fn refusal(site: &Site, language: Language, source: &str) -> String {
    match site.sandbox.compile(language, source).await {
        Err(CompileError::Rejected(said)) => said,
        other => panic!("{source:.80}: {other:?}"),
    }
}

fn embedding(path: &Path) -> String {
    format!(r#"asm(".incbin \"{}\""); int main() {{}}"#, path.display())
}

pub async fn cannot_read_secrets(site: &Site, rival: &Build) {
    site.build(&embedding("bot.c".as_ref())).await;
    let secret = site.data.join("secret");
    for path in [&secret, &rival.folder().join("bot.c")] {
        assert!(refusal(site, Language::C, &embedding(path)).await.contains("not found"));
    }
    let said = refusal(site, Language::C, &format!("#include {secret:?}")).await;
    assert!(said.contains("fatal error") && !said.contains("hunter2"), "{said}");
}

#[tokio::test]
async fn a_compiler_sees_none_of_our_environment() {
    let site = Site::new(|_| {}).await;
    let said = refusal(&site, Language::Rust, r#"fn main() { env!("HOME"); }"#).await;
    assert!(said.contains("`HOME` not defined"), "{said}");
}

#[tokio::test]
async fn sources_that_blow_up_the_compiler_are_stopped() {
    let doubling = |levels: u32| -> String {
        (1..=levels).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect()
    };
    for namespaces in [true, false] {
        let site = Site::new(|settings| {
            settings.namespaces = namespaces;
            settings.compiler_limits.time_ms = 1500;
            settings.compiler_limits.memory_mb = 100;
        })
        .await;
        for (source, words) in [
            (format!("#define M0\n{}#if M60 1\n#endif", doubling(60)), "Compiling took more than"),
            ("#include \"/dev/urandom\"".into(), "100 MB of memory"),
            ("char large[1 << 30] = {1}; int main() {}".into(), "more than 64 MB"),
            ("#include \"bot.c\"".into(), "nested"),
            ("int choose_mov;".into(), "neither choose_move nor main"),
        ] {
            let said = refusal(&site, Language::C, &source).await;
            assert!(said.contains(words), "{source:.80}: {said}");
        }
        until("all have ended", || processes_in(&site.data).is_empty()).await;
        assert_eq!(fs::read_dir(site.data.join("builds")).unwrap().count(), 0);
    }
}

#[tokio::test]
async fn a_source_has_a_size_limit() {
    let site = Site::new(|_| {}).await;
    let longest = format!("int main() {{}}{}", " ".repeat(SOURCE_LIMIT - 13));
    site.build(&longest).await;
    assert!(refusal(&site, Language::C, &(longest + " ")).await.contains("256 KB"));
    assert!(refusal(&site, Language::C, "\u{feff} \r\n").await.contains("empty"));
}

#[tokio::test]
async fn a_source_is_compiled_once() {
    let site = Site::new(|_| {}).await;
    let identity = |build: Build| {
        let file = build.folder().join("bot").metadata().unwrap();
        (file.ino(), file.modified().unwrap())
    };
    let (first, second) =
        tokio::join!(site.build("int main() {}\n"), site.build("\u{feff}int main() {}\r\n"));
    let first = identity(first);
    assert_eq!(first, identity(second));
    assert_ne!(first, identity(site.build("int main() { }\n").await));

    // After a restart, with too little memory for any compiler to run.
    let mut settings = Settings::new(site.data.join("builds"));
    settings.compiler_limits.memory_mb = 1;
    let restarted = Sandbox::open(settings).await.unwrap();
    assert_eq!(first, identity(restarted.compile(Language::C, "int main() {}\n").await.unwrap()));
    assert!(restarted.compile(Language::C, "int main() {  }\n").await.is_err());
}
