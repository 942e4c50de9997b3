//! Builds the browser's half of the site and embeds it, so that the binary is the whole product.
//!
//! `OUTFLANK_SKIP_WASM=1` leaves the WASM and the npm packages out, for clippy and editors.

#[path = "build/editor.rs"]
mod editor;
#[path = "build/npm.rs"]
mod npm;
#[path = "build/wallet.rs"]
mod wallet;
#[path = "build/wasm.rs"]
mod wasm;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

fn main() -> Result<()> {
    let crates = ["crates/analyst", "crates/engine", "crates/model", "crates/rules"];
    for source in ["app", "frontend", "style", "public", "Cargo.lock"].into_iter().chain(crates) {
        println!("cargo::rerun-if-changed=../{source}");
    }
    println!("cargo::rerun-if-env-changed=OUTFLANK_SKIP_WASM");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let release = env::var("PROFILE")? == "release";

    let site = out.join("site");
    if site.exists() {
        fs::remove_dir_all(&site)?;
    }
    fs::create_dir(&site)?;
    copy_files(Path::new("../public"), &site)?;
    let sheets: Result<Vec<_>, _> =
        files(Path::new("../style"))?.iter().map(fs::read_to_string).collect();
    fs::write(site.join("outflank.css"), sheets?.concat())?;
    let mut has_near_connect = false;
    if env::var_os("OUTFLANK_SKIP_WASM").is_none() {
        wasm::add_wasm(&out, &site, release)?;
        wasm::add_analyst(&out, &site)?;
        let packages: Vec<_> = editor::packages().chain([&wallet::PACKAGE]).collect();
        let tarballs = npm::Tarballs::gather(&packages, &out.join("npm"));
        editor::add_codemirror(&tarballs, &site);
        has_near_connect = wallet::add_near_connect(&tarballs, &site);
    }
    println!("cargo::rustc-env=OUTFLANK_HAS_NEAR_CONNECT={has_near_connect}");

    // The hash is in every asset's address, so browsers may keep them for good.
    let mut hash = Sha256::new();
    for file in files(&site)? {
        hash.update(fs::read(file)?);
    }
    println!("cargo::rustc-env=OUTFLANK_ASSETS=/assets/{}", hex::encode(&hash.finalize()[..6]));
    // A debug build reads its assets from `site` as they are asked for, which saves compressing.
    fs::write(
        out.join("assets.rs"),
        memory_serve::assets_to_code("site", &site, &out, release, |_| ()),
    )?;
    Ok(())
}

/// A folder's files, in the order of their names.
fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    files.sort();
    Ok(files)
}

fn copy_files(from: &Path, to: &Path) -> Result<()> {
    for file in files(from)? {
        fs::copy(&file, to.join(file.file_name().context("a file has a name")?))?;
    }
    Ok(())
}
