//! Puts CodeMirror's ES modules into the site, for `public/editor.js`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};

use crate::npm::{Package, Tarballs};

/// Each package with the modules that the site takes from it.
const MODULES: &[(Package, &[&str])] = &[
    (
        Package {
            name: "@codemirror/state",
            version: "6.7.6",
            sha512: "kAz+AncRtKuIknedxT1bq4XwXv4UowhbkHU1myPrtVb/jZtImWuV5BXzv5vK6i3kYACsdiZiQKFQQ5Mq7elW8w==",
        },
        &["dist/index.js"],
    ),
    (
        Package {
            name: "@codemirror/view",
            version: "6.44.5",
            sha512: "mFVeR1A4126S6l/N6kaCLENrbXu3JhLRC1ClR62l1vG8YtS8ACL5YM3WGvIM7SBezmFcrNvBVB+rnThHNM5iJQ==",
        },
        &["dist/index.js"],
    ),
    (
        Package {
            name: "@codemirror/language",
            version: "6.13.1",
            sha512: "zfvU2r3TyylQLMj/te+5CnQ0rSqZi8B1oTCBbQkagcLW4Xc6imab6qN+pEJhsuNOLaJqiRyBXp9UhWA1DhVvDw==",
        },
        &["dist/index.js"],
    ),
    (
        Package {
            name: "@codemirror/streamparser",
            version: "6.0.0",
            sha512: "JTFPF6xrfjt0mnfGPgzcLiMwYmvIyNaoizp8BYzv8FE8KrT6GBGDZ190rtt+O7Wke3gG/MFHyiY9YGNeimof4w==",
        },
        &["dist/index.js"],
    ),
    (
        Package {
            name: "@codemirror/commands",
            version: "6.11.2",
            sha512: "NbH6Q9lmcXvf9s5/mMJIwL2Hjl2NEdsN/dDlezGnaFOQgNZ59dT7ndKUf21/PIjJacD/Ti2Ifi4TsBkO6WHvsg==",
        },
        &["dist/index.js"],
    ),
    (
        Package {
            name: "@codemirror/legacy-modes",
            version: "6.5.5",
            sha512: "9ltT214oMb3Y1w5eAZMSigzrjzZnMI2Wa3Feq73rU/i4C56MkwrpfswfQYOr28C5pXr6dWwspNTMyeHXlzWMxg==",
        },
        &[
            "mode/python.js",
            "mode/clike.js",
            "mode/javascript.js",
            "mode/rust.js",
            "mode/simple-mode.js",
        ],
    ),
    (
        Package {
            name: "@lezer/common",
            version: "1.5.7",
            sha512: "3+3PN+M/3xSjrlQz8/wBPOl+JYGJ+G37ZszHfnhphFwj41qPUPxsz4WEic3ZyVpL23rX1qefaGqz0lA7jGUqwg==",
        },
        &["dist/index.js"],
    ),
    (
        Package {
            name: "@lezer/highlight",
            version: "1.2.5",
            sha512: "O1GMVKgtf5YspFaRzpmqkVgMtIk2HG9uMAbH6wdAIdNh3TVzCsch/+cRi+6l2//UGDKe6NB9BW3cvuR5ezMQ0w==",
        },
        &["dist/index.js"],
    ),
    (
        Package {
            name: "@marijn/find-cluster-break",
            version: "1.0.4",
            sha512: "Wy0V7+SGUjnF9/TkiM1hKVDPj7jKXduPNboMVtHTA8dySMURWqfg/JZ9E2Sq8JgSJmkl7k7Qe9FLeMSrSraWmQ==",
        },
        &["src/index.js"],
    ),
    (
        Package {
            name: "crelt",
            version: "1.0.7",
            sha512: "aK6BbWfhf4U/wCcLHKPJl/xa6VkVstRaPywWtMKGwuOLc/wZTyQYuoxgvZnNsBvv7Kg3YTBQYYBCggcviQczuA==",
        },
        &["index.js"],
    ),
    (
        Package {
            name: "style-mod",
            version: "4.1.5",
            sha512: "WQ2llCZa9sZSkJA+aOwpg5DkfbAXFKGh//t3MRTBeruFiSBC+GXUmbBzrw3bXyboCWAbtCW9InDfBsXrRD/rAg==",
        },
        &["src/style-mod.js"],
    ),
    (
        Package {
            name: "w3c-keyname",
            version: "2.2.8",
            sha512: "dpojBhNsCNN7T82Tm7k26A6G9ML3NkhDsnw9n/eoxSRlVBB4CEtIQ/KTCLI2Fwf3ataSXRhYFkQi3SlnFwPvPQ==",
        },
        &["index.js"],
    ),
];

pub fn packages() -> impl Iterator<Item = &'static Package> {
    MODULES.iter().map(|(package, _)| package)
}

/// Writes the modules into `site`. The page has a plain text area without them, so a failure is
/// only a warning.
pub fn add_codemirror(tarballs: &Tarballs, site: &Path) {
    if let Err(error) = add(tarballs, site) {
        println!("cargo::warning=this build has a plain text area for a code editor: {error:#}");
    }
}

fn add(tarballs: &Tarballs, site: &Path) -> Result<()> {
    // A build script is not optimised, and unpacking would slow every edit of a page. So the
    // modules are kept for as long as this file, with its pins, stays the same.
    let recipe = hex::encode(&Sha256::digest(include_str!("editor.rs"))[..6]);
    let kept = site.with_file_name(format!("codemirror-{recipe}"));
    if !kept.exists() {
        let unfinished = kept.with_extension("part");
        unpack(tarballs, &unfinished)?;
        fs::rename(unfinished, &kept)?;
    }
    crate::copy_files(&kept, site)
}

fn unpack(tarballs: &Tarballs, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (package, paths) in MODULES {
        let files = tarballs.files(package, |path| path == "LICENSE" || paths.contains(&path))?;
        let spec = package.spec();
        let text = |path: &str| files.get(path).with_context(|| format!("{spec} has no {path}"));
        for path in *paths {
            let code = link(text(path)?, package, paths);
            let module = format!("/*! {spec}\n\n{}*/\n{code}", text("LICENSE")?);
            fs::write(folder.join(served_name(package, paths, path)), module)?;
        }
    }
    Ok(())
}

/// The site is one flat folder, so a module is named after its package, and after its own file too
/// if the package gives several.
fn served_name(package: &Package, paths: &[&str], path: &str) -> String {
    match paths {
        [_] => format!("{}.js", package.flat_name()),
        _ => format!("{}-{}", package.flat_name(), file_name(path)),
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Points the imports of one of `package`'s modules at the served files.
fn link(code: &str, package: &Package, paths: &[&str]) -> String {
    let bare = MODULES.iter().filter_map(|(other, paths)| match paths {
        [main] => Some((other.name.to_owned(), served_name(other, paths, main))),
        _ => None,
    });
    let siblings = paths
        .iter()
        .map(|path| (format!("./{}", file_name(path)), served_name(package, paths, path)));
    let mut code = code.to_owned();
    for (import, served) in bare.chain(siblings) {
        for quote in ['"', '\''] {
            code = code
                .replace(&format!("from {quote}{import}{quote}"), &format!("from \"./{served}\""));
        }
    }
    code
}
