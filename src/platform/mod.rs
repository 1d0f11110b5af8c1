//! All that differs between systems. `unix` and `windows` offer the same names, and the rest is built on those.

pub mod clock;
pub mod host;
pub mod path;
pub mod replace;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;

pub use system::{
    ALWAYS_IGNORES_CASE, channel, create_private_directory, exposure, family, open_without_waiting,
    path_from_bytes, privately, signal, standard_output, temp_directory, touch_directory, user_id,
};
