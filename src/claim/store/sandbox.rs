//! What to set where a sandbox keeps the store from being written.

use std::path::Path;

use crate::text::shell_word;

/// For Codex. The rest of `.git` stays read-only.
pub fn codex_setting(folder: &Path) -> String {
    let folder = toml::Value::from(folder.to_string_lossy().as_ref());
    format!("sandbox_workspace_write.writable_roots = [{folder}]")
}

pub(super) fn explain(store: &Path) -> String {
    let folder = store.parent().unwrap_or(store);
    format!(
        "cannot write the claim store {}, as it is read-only here. A sandbox does that: Codex's keeps `.git` read-only.\n\
         Outside the sandbox, run `mkdir -p {}`, put this at the top of `.codex/config.toml`, and start Codex again:\n\
         {}\n\
         In another sandbox, allow writing to that folder. No other store is used, since that would let two holders in. The system said",
        store.display(),
        shell_word(&folder.to_string_lossy()),
        codex_setting(folder)
    )
}
