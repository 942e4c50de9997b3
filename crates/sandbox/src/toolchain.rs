//! Finds a language's compiler or interpreter on this machine.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use model::Language;

use crate::Unavailable;
use crate::language::{Recipe, recipe};
use crate::source::pattern;

/// What any dynamically linked executable reads.
const LIBRARIES: &[&str] =
    &["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/dev/urandom"];
/// Where a compiler finds the assembler, the linker and the system's headers.
const BUILD_TOOLS: &[&str] =
    &["/bin", "/usr/bin", "/usr/libexec", "/usr/include", "/etc/alternatives"];

#[derive(Clone, Debug)]
pub(crate) struct Toolchain {
    /// The real executable: a version manager's stand-in would not work inside the sandbox.
    tool: String,
    home: String,
    cc: String,
    needs: Vec<PathBuf>,
    native: bool,
    pub version: String,
}

impl Toolchain {
    /// The version is left for the caller, who asks for it inside the sandbox.
    pub async fn find(language: Language) -> Result<Toolchain, Unavailable> {
        let (recipe, title) = (recipe(language), language.title());
        let missing = || Unavailable(format!("{title} is not installed: no {}", recipe.tools[0]));
        let tool = real_tool(recipe).await.ok_or_else(missing)?;
        let home = tool.ancestors().nth(2).ok_or_else(missing)?;
        let cc = on_path(self::recipe(Language::C)).and_then(|cc| cc.canonicalize().ok());
        let mut toolchain = Toolchain {
            tool: tool.display().to_string(),
            home: home.display().to_string(),
            cc: cc.map_or_else(String::new, |cc| cc.display().to_string()),
            needs: Vec::new(),
            native: recipe.native,
            version: String::new(),
        };
        toolchain.needs = recipe.needs.iter().map(|path| toolchain.fill(path).into()).collect();
        if toolchain.needs.contains(&PathBuf::new()) {
            return Err(Unavailable(format!("{title} needs a C compiler to link with")));
        }
        if recipe.needs.contains(&"{home}") {
            linked_files(home, &mut toolchain.needs);
        }
        Ok(toolchain)
    }

    pub fn fill(&self, word: &str) -> String {
        word.replace("{tool}", &self.tool).replace("{home}", &self.home).replace("{cc}", &self.cc)
    }

    pub fn for_compiling(&self) -> Vec<PathBuf> {
        let tools = if self.native { BUILD_TOOLS } else { &[] };
        LIBRARIES.iter().chain(tools).map(PathBuf::from).chain(self.needs.clone()).collect()
    }

    pub fn for_running(&self) -> Vec<PathBuf> {
        if self.native { vec!["/dev/urandom".into()] } else { self.for_compiling() }
    }

    /// Takes the machine's folders out of a compiler's or a runtime's messages.
    pub fn scrub(&self, mut text: String, folder: &Path) -> String {
        if text.contains('/') {
            let folder = folder.display().to_string();
            text = text.replace(&format!("{folder}/"), "").replace(&folder, ".");
            let home = regex_lite::escape(self.home.trim_end_matches('/'));
            let homes = if home.is_empty() { String::new() } else { format!("{home}|") };
            let folders = format!(r#"(^|[\s"'`(=:])(?:{homes}/usr|/lib|/rustc)/(?:[\w.+-]+/)*"#);
            text = pattern(&folders).replace_all(&text, "$1").into_owned();
        }
        text
    }
}

fn on_path(recipe: &Recipe) -> Option<PathBuf> {
    // Not a wrapper such as ccache, which stands in under the compiler's name.
    let is_wrapper =
        |path: &PathBuf| path.canonicalize().is_ok_and(|real| real.ends_with("ccache"));
    let mut found = recipe.tools.iter().flat_map(which::which_all).flatten();
    found.find(|path| !is_wrapper(path))
}

async fn real_tool(recipe: &Recipe) -> Option<PathBuf> {
    let mut tool = on_path(recipe)?;
    if let Some((arguments, place)) = recipe.locate {
        let mut command = tokio::process::Command::new(&tool);
        let asked = command.args(arguments).stdin(Stdio::null()).kill_on_drop(true).output();
        let said = tokio::time::timeout(Duration::from_secs(60), asked).await.ok()?.ok()?;
        let said = String::from_utf8_lossy(&[said.stdout, said.stderr].concat()).into_owned();
        tool = pattern(place).captures(&said)?[1].into();
        if tool.is_dir() {
            tool = tool.join("bin").join(recipe.tools[0]);
        }
    }
    tool.canonicalize().ok()
}

/// Distributions move a runtime's settings to `/etc`, and leave links in its home.
fn linked_files(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        match path.read_link() {
            Ok(target) if target.starts_with("/etc") => found.push(target),
            Err(_) if path.is_dir() => linked_files(&path, found),
            _ => {}
        }
    }
}
