//! Puts NEAR Connect into the site, from its pinned npm package.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;
use sha2::{Digest, Sha512};

const PACKAGE: &str = "@hot-labs/near-connect";
const VERSION: &str = "0.11.4";
const SHA512: &str = "7b100bd60ab2b320877b070c3b7df8609ddd7533e0de3f44c9533d9e8bf3e49c\
                      787cb6c6fd849806591832330d07c13d2bfe08ec189e9a33b0f5b43e87cd2110";
/// Names a copy of the package, for a build without a network.
const OWN_COPY: &str = "OUTFLANK_NEAR_CONNECT";

/// The package is CommonJS, which no browser loads. This links its files, given as `sources`.
const LINKER: &str = r#"
const modules = {};
function load(path) {
  const file = `${path}.js` in sources ? `${path}.js` : `${path}/index.js`;
  if (!modules[file]) {
    const require = (name) => load(new URL(name, `file://${file}`).pathname);
    sources[file]((modules[file] = {}), require);
  }
  return modules[file];
}
export const { NearConnector, SandboxWallet } = load("/package/build");
"#;

/// Writes the ES module `near-connect.js` into `site`, and tells whether it could. The arena works
/// without it, so a failure is only a warning.
pub fn add_near_connect(site: &Path) -> bool {
    println!("cargo::rerun-if-env-changed={OWN_COPY}");
    let added = package(&site.with_file_name("near-connect"))
        .and_then(|package| Ok(fs::write(site.join("near-connect.js"), link(&package)?)?));
    if let Err(error) = &added {
        println!("cargo::warning=this build cannot take donations through NEAR Connect: {error:#}");
        println!(
            "cargo::warning=to add it, set {OWN_COPY} to the file from `npm pack {PACKAGE}@{VERSION}`"
        );
    }
    added.is_ok()
}

/// The package's checked bytes. A download is kept in `cache` for later builds.
fn package(cache: &Path) -> Result<Vec<u8>> {
    if let Some(copy) = env::var_os(OWN_COPY).filter(|path| !path.is_empty()) {
        return read_checked(&PathBuf::from(copy));
    }
    let file = cache.join(format!("hot-labs-near-connect-{VERSION}.tgz"));
    read_checked(&file).or_else(|_| {
        fs::create_dir_all(cache)?;
        // npm knows the user's mirror and its credentials; curl is on machines that have no npm.
        let mut npm = Command::new("npm");
        npm.args(["pack", &format!("{PACKAGE}@{VERSION}"), "--ignore-scripts", "--prefer-offline"]);
        npm.args(["--fetch-retries=0", "--fetch-timeout=20000", "--loglevel=error"]);
        let mut curl = Command::new("curl");
        curl.args(["--fail", "--silent", "--show-error", "--location", "--max-time", "20"]);
        curl.arg(format!("https://registry.npmjs.org/{PACKAGE}/-/near-connect-{VERSION}.tgz"));
        curl.arg("--output").arg(&file);
        match run(npm.current_dir(cache)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                run(&mut curl).context("npm is missing, and curl did not download it")?;
            }
            packed => packed.context("npm did not download it")?,
        }
        read_checked(&file)
    })
}

fn run(command: &mut Command) -> io::Result<()> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(());
    }
    // Cargo shows one line of a warning.
    Err(io::Error::other(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("")))
}

fn read_checked(file: &Path) -> Result<Vec<u8>> {
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let pinned = hex::encode(Sha512::digest(&bytes)) == SHA512;
    ensure!(pinned, "{} does not have the pinned SHA-512", file.display());
    Ok(bytes)
}

fn link(package: &[u8]) -> Result<String> {
    let mut module =
        format!("// {PACKAGE} {VERSION}, by HOT Labs, under the MIT licence\nconst sources = {{\n");
    for entry in tar::Archive::new(GzDecoder::new(package)).entries()? {
        let entry = entry?;
        let path = String::from_utf8(entry.path_bytes().into_owned())?;
        if path.ends_with(".js") {
            let source = io::read_to_string(entry)?;
            // The source maps are not served.
            let code =
                source.rsplit_once("//# sourceMappingURL=").map_or(&*source, |(code, _)| code);
            writeln!(module, "\"/{path}\"(exports, require) {{\n{code}\n}},")?;
        }
    }
    Ok(module + "};" + LINKER)
}
