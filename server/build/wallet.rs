//! Puts NEAR Connect into the site, from its pinned npm package.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::npm::{Package, Tarballs};

pub const PACKAGE: Package = Package {
    name: "@hot-labs/near-connect",
    version: "0.11.4",
    sha512: "exAL1gqysyCHewcMO334YJ3ddTPg3j9EyVM9novz5Jx4fLbG/YSYBlkYMjMNB8E9K/4I7BiemjOw9bQ+h80hEA==",
};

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
pub fn add_near_connect(tarballs: &Tarballs, site: &Path) -> bool {
    let added =
        link(tarballs).and_then(|module| Ok(fs::write(site.join("near-connect.js"), module)?));
    if let Err(error) = &added {
        println!("cargo::warning=this build cannot take donations through NEAR Connect: {error:#}");
    }
    added.is_ok()
}

fn link(tarballs: &Tarballs) -> Result<String> {
    let Package { name, version, .. } = PACKAGE;
    let mut module =
        format!("// {name} {version}, by HOT Labs, under the MIT licence\nconst sources = {{\n");
    for (path, source) in tarballs.files(&PACKAGE, |path| path.ends_with(".js"))? {
        // The source maps are not served.
        let code = source.rsplit_once("//# sourceMappingURL=").map_or(&*source, |(code, _)| code);
        writeln!(module, "\"/package/{path}\"(exports, require) {{\n{code}\n}},")?;
    }
    Ok(module + "};" + LINKER)
}
