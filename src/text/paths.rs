//! Questions about real paths, which the bytes mostly settle. Taking a path apart is many times as slow.

use std::path::Path;

fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

pub fn has_name(path: &Path, name: &str) -> bool {
    bytes(path).ends_with(name.as_bytes()) && path.ends_with(name)
}

/// It is the folder, or is below it.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    match bytes(path).strip_prefix(bytes(folder)) {
        Some([] | [b'/', ..]) => true,
        // Only Windows has several spellings of one real path.
        None if !cfg!(windows) => false,
        _ => path.starts_with(folder),
    }
}
