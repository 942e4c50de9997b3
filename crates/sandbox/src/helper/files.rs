//! Which files a sandbox may open.

use std::fs;
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};

use crate::plan::{Plan, Role};

/// Landlock's first version is enough, since seccomp refuses what it lacks. Later ones add depth.
const NEEDED: ABI = ABI::V1;
const WELCOME: ABI = ABI::V6;

pub fn rules(plan: &Plan) -> anyhow::Result<RulesetCreated> {
    let mut readable = Vec::new();
    for path in plan.readable.iter().filter_map(|path| path.canonicalize().ok()) {
        around_hidden(path, &plan.hidden, &mut readable);
    }
    let read = AccessFs::from_read(NEEDED);
    let own = match plan.role {
        Role::Compiler => AccessFs::from_all(WELCOME),
        _ => read,
    };
    Ok(Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(NEEDED))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(WELCOME))?
        .scope(Scope::from_all(WELCOME))?
        .create()?
        .add_rules(path_beneath_rules(readable, read))?
        .add_rules(path_beneath_rules([&plan.folder], own))?
        .add_rules(path_beneath_rules(["/dev/null"], AccessFs::ReadFile | AccessFs::WriteFile))?)
}

/// Landlock can only allow, and allows whole trees. So a folder with something hidden in it is
/// replaced by its other entries.
fn around_hidden(path: PathBuf, hidden: &[PathBuf], allowed: &mut Vec<PathBuf>) {
    if hidden.iter().any(|secret| path.starts_with(secret)) {
        return;
    }
    if !hidden.iter().any(|secret| secret.starts_with(&path)) {
        return allowed.push(path);
    }
    // A rule on a link would be a rule on its target, which may be the hidden folder.
    for entry in entries(&path).filter(|entry| !entry.is_symlink()) {
        around_hidden(entry, hidden, allowed);
    }
}

pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The disk space under a path, with a block for each entry so that empty ones count too.
pub fn disk_use(path: &Path) -> u64 {
    const BLOCK: u64 = 4096;
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => entries(path).fold(BLOCK, |sum, e| sum + disk_use(&e)),
        Ok(found) => BLOCK + found.len(),
        Err(_) => 0,
    }
}
