//! Builds `frontend` for the browser, as a main module and the part that loads on demand, and
//! `analyst` as a module of its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};

const TARGET: &str = "wasm32-unknown-unknown";

pub fn add_wasm(out: &Path, site: &Path, release: bool) -> Result<()> {
    let (whole, main) = (compile_pages(out, release)?, out.join("main.wasm"));

    let mut options = wasm_split_cli_support::Options::new(&whole);
    (options.output_dir, options.main_out_path, options.main_module) =
        (site, &main, "./outflank.js");
    let split = wasm_split_cli_support::transform(options).map_err(|error| anyhow!("{error:#}"))?;

    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(&main)
        .out_name("outflank")
        .web(true)?
        .omit_default_module_path(false)
        // The other part links to the main one through these.
        .keep_lld_exports(true)
        .demangle(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(site)?;

    if release
        && !split
            .split_modules
            .iter()
            .chain([&site.join("outflank_bg.wasm")])
            .all(|module| shrink(module))
    {
        println!(
            "cargo::warning=wasm-opt (binaryen 121 or later) would make the site a little smaller"
        );
    }
    Ok(())
}

/// The engine for the review page's Web Worker.
pub fn add_analyst(out: &Path, site: &Path) -> Result<()> {
    let args = ["--crate-type=cdylib"];
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(compile(out, "analyst", "analyst", "-Ctarget-feature=+simd128", &args)?)
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(site)
}

fn compile_pages(out: &Path, release: bool) -> Result<Vec<u8>> {
    // Hydration needs both halves to lay out their views in the same way.
    let erased = env::var_os("CARGO_CFG_ERASE_COMPONENTS").is_some();
    let flags = if erased { "--cfg\x1ferase_components" } else { "" };
    // Splitting needs the symbols and their relocations.
    let args = ["--", "-Cstrip=none", "-Clink-arg=--emit-relocs"];
    Ok(fs::read(compile(out, "frontend", if release { "browser" } else { "dev" }, flags, &args)?)?)
}

/// `flags` are for every crate, and `args` for `cargo rustc`.
fn compile(
    out: &Path,
    package: &str,
    profile: &str,
    flags: &str,
    args: &[&str],
) -> Result<PathBuf> {
    // The outer build holds the lock on its own target folder.
    let target_dir =
        out.ancestors().nth(3).context("OUT_DIR lies in a target folder")?.join("browser");
    let built = Command::new(env::var("CARGO")?)
        .args(["rustc", "--package", package, "--target", TARGET, "--profile", profile])
        .arg("--target-dir")
        .arg(&target_dir)
        .args(args)
        .current_dir("..")
        .env("CARGO_ENCODED_RUSTFLAGS", flags)
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .env_remove("CLIPPY_ARGS")
        .status()?;
    ensure!(
        built.success(),
        "cannot build for the browser. Is the target there? `rustup target add {TARGET}`"
    );
    let folder = if profile == "dev" { "debug" } else { profile };
    Ok(target_dir.join(TARGET).join(folder).join(package).with_extension("wasm"))
}

fn shrink(module: &Path) -> bool {
    let shrunk = Command::new("wasm-opt")
        .args(["-Oz", "--enable-bulk-memory", "--enable-nontrapping-float-to-int"])
        .args(["--enable-reference-types", "--strip-debug", "--output"])
        .args([module, module])
        .status();
    shrunk.is_ok_and(|status| status.success())
}
