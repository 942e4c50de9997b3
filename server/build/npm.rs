//! Downloads pinned npm packages and reads their files. No script of theirs is run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use sha2::{Digest, Sha512};

/// Names a folder of the tarballs, for a build without a network.
const OWN_COPIES: &str = "OUTFLANK_NPM_PACKAGES";

pub struct Package {
    pub name: &'static str,
    pub version: &'static str,
    /// In base 64, as `npm view NAME@VERSION dist.integrity` prints it after `sha512-`.
    pub sha512: &'static str,
}

impl Package {
    pub fn spec(&self) -> String {
        format!("{}@{}", self.name, self.version)
    }

    /// The name with neither `@` nor `/`, which `npm pack` begins the tarball's with.
    pub fn flat_name(&self) -> String {
        self.name.trim_start_matches('@').replace('/', "-")
    }

    fn tarball(&self) -> String {
        format!("{}-{}.tgz", self.flat_name(), self.version)
    }

    fn url(&self) -> String {
        let unscoped = self.name.split_once('/').map_or(self.name, |(_, name)| name);
        format!("https://registry.npmjs.org/{}/-/{unscoped}-{}.tgz", self.name, self.version)
    }

    fn read_checked(&self, folder: &Path) -> Result<Vec<u8>> {
        let file = folder.join(self.tarball());
        let bytes = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
        let pinned = BASE64_STANDARD.encode(Sha512::digest(&bytes)) == self.sha512;
        ensure!(pinned, "{} does not have the pinned SHA-512", file.display());
        Ok(bytes)
    }
}

/// A folder of tarballs: the user's own, or the downloads of this and earlier builds.
pub struct Tarballs(PathBuf);

impl Tarballs {
    /// Downloads those of `packages` that `cache` lacks. The arena works without any of them, so a
    /// failure is only a warning.
    pub fn gather(packages: &[&Package], cache: &Path) -> Self {
        println!("cargo::rerun-if-env-changed={OWN_COPIES}");
        let own = env::var_os(OWN_COPIES).filter(|path| !path.is_empty()).map(PathBuf::from);
        let folder = own.as_deref().unwrap_or(cache);
        let missing = || -> Vec<&Package> {
            packages.iter().copied().filter(|it| !folder.join(it.tarball()).exists()).collect()
        };
        if own.is_none()
            && !missing().is_empty()
            && let Err(error) = download(&missing(), cache)
        {
            println!("cargo::warning={error:#}");
        }
        let specs: Vec<_> = missing().into_iter().map(Package::spec).collect();
        if !specs.is_empty() {
            println!(
                "cargo::warning=set {OWN_COPIES} to a folder with the files from `npm pack {}`",
                specs.join(" ")
            );
        }
        Self(folder.to_owned())
    }

    /// The text of the `wanted` files, by their paths in the package.
    pub fn files(
        &self,
        package: &Package,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<BTreeMap<String, String>> {
        let tarball = package.read_checked(&self.0)?;
        let mut files = BTreeMap::new();
        for entry in tar::Archive::new(GzDecoder::new(&*tarball)).entries()? {
            let entry = entry?;
            let path = String::from_utf8(entry.path_bytes().into_owned())?;
            if let Some(path) = path.strip_prefix("package/").filter(|path| wanted(path)) {
                files.insert(path.to_owned(), io::read_to_string(entry)?);
            }
        }
        Ok(files)
    }
}

fn download(packages: &[&Package], cache: &Path) -> Result<()> {
    // Only checked files enter the cache, so that a broken download is tried again.
    let incoming = cache.join("incoming");
    fs::create_dir_all(&incoming)?;
    // npm knows the user's mirror and its credentials; curl is on machines that have no npm.
    let mut npm = Command::new("npm");
    npm.args(["pack", "--ignore-scripts", "--prefer-offline"]);
    npm.args(["--fetch-retries=0", "--fetch-timeout=20000", "--loglevel=error"]);
    let mut curl = Command::new("curl");
    curl.args(["--fail", "--fail-early", "--silent", "--show-error", "--location"]);
    curl.args(["--max-time", "20"]);
    for package in packages {
        npm.arg(package.spec());
        curl.args([&package.url(), "--output", &package.tarball()]);
    }
    match run(npm.current_dir(&incoming)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            run(curl.current_dir(&incoming))
                .context("npm is missing, and curl did not download the site's packages")?
        }
        packed => packed.context("npm did not download the site's packages")?,
    }
    for package in packages {
        package.read_checked(&incoming)?;
        fs::rename(incoming.join(package.tarball()), cache.join(package.tarball()))?;
    }
    Ok(())
}

fn run(command: &mut Command) -> io::Result<()> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(());
    }
    // Cargo shows one line of a warning.
    Err(io::Error::other(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("")))
}
