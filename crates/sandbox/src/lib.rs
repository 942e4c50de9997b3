//! Compiles and runs untrusted programs. `docs/sandbox.md` says what it promises, and how.
//!
//! ```standalone_crate
//! use model::{Language, ProgramLimits};
//! use sandbox::{Sandbox, Settings};
//!
//! fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     sandbox::run_if_helper();
//!     let cache = tempfile::tempdir()?;
//!     tokio::runtime::Runtime::new()?.block_on(async {
//!         let sandbox = Sandbox::open(Settings::new(cache.path())).await?;
//!         let build = sandbox.compile(Language::Python, "print(input().upper())").await?;
//!         let mut runner = sandbox.room(1, ProgramLimits::default()).runner(&build);
//!         assert_eq!(runner.ask("d3").await?.output, "D3\n");
//!         Ok(())
//!     })
//! }
//! ```
// Where there is no helper, nothing reads the plans that would be sent to it.
#![cfg_attr(not(all(target_os = "linux", target_pointer_width = "64")), allow(dead_code))]

mod call;
mod command;
mod compile;
mod dialogue;
mod language;
mod log;
mod plan;
mod room;
mod sandbox;
mod source;
mod toolchain;
mod turn;

cfg_select! {
    all(target_os = "linux", target_pointer_width = "64") => {
        mod helper;
        mod link;
    }
    _ => {
        #[path = "unsupported.rs"]
        mod link;
    }
}

pub use call::Call;
pub use command::{Command, CommandRunner};
pub use compile::{Build, CompileError};
pub use dialogue::Dialogue;
pub use language::starter;
pub use link::run_if_helper;
pub use room::{Room, Runner};
pub use sandbox::{Sandbox, Settings};
pub use turn::{Ending, Turn};

/// Why programs cannot be run. It is never a program's fault, and may name paths of the machine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unavailable(String);

impl Unavailable {
    /// For `map_err`.
    fn because<E: std::fmt::Display>(what: &str) -> impl Fn(E) -> Unavailable {
        move |cause| Unavailable(format!("{what}: {cause}"))
    }
}

/// Does for a test binary, whose `main` is not ours, what [`run_if_helper`] does. Write it once,
/// outside any function.
#[macro_export]
macro_rules! helper_in_tests {
    () => {
        #[cfg(target_os = "linux")]
        #[used]
        #[unsafe(link_section = ".init_array")]
        static SANDBOX_HELPER: extern "C" fn() = {
            extern "C" fn before_main() {
                $crate::run_if_helper();
            }
            before_main
        };
    };
}
