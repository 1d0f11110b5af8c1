//! A directory that only its user can open. What is made in it inherits that.

use std::path::Path;
use std::{fs, io};

use windows_permissions::constants::{AceType, SeObjectType, SecurityInformation};
use windows_permissions::utilities::current_process_sid;
use windows_permissions::wrappers::{GetNamedSecurityInfo, SetNamedSecurityInfo};
use windows_permissions::{LocalBox, SecurityDescriptor, Sid};

/// The system, the administrators and "the owner". Like root, the first two can get in anyway.
const TRUSTED: [&str; 4] = ["S-1-5-18", "S-1-5-32-544", "S-1-3-0", "S-1-3-4"];

/// The last number of the user's id, as the others are the same for the whole machine.
pub fn user_id() -> String {
    let id = current_process_sid()
        .map(|id| id.to_string())
        .unwrap_or_default();
    id.rsplit('-').next().unwrap_or_default().to_owned()
}

/// There is no umask: a file gets what its directory says.
pub fn privately<T>(create: impl FnOnce() -> T) -> T {
    create()
}

pub fn create_private_directory(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    match fs::create_dir(path) {
        Err(_) if path.is_dir() => return Ok(()),
        created => created?,
    }
    let only_the_user: LocalBox<SecurityDescriptor> =
        format!("D:P(A;OICI;FA;;;{})", *current_process_sid()?).parse()?;
    let parts = SecurityInformation::Dacl | SecurityInformation::ProtectedDacl;
    SetNamedSecurityInfo(
        path,
        SeObjectType::SE_FILE_OBJECT,
        parts,
        None,
        None,
        only_the_user.dacl(),
        None,
    )
}

/// How other users could get at a directory, if they could.
pub fn exposure(directory: &Path) -> io::Result<Option<String>> {
    let parts = SecurityInformation::Owner | SecurityInformation::Dacl;
    let (security, user) = (
        GetNamedSecurityInfo(directory, SeObjectType::SE_FILE_OBJECT, parts)?,
        current_process_sid()?,
    );
    let is_a_stranger = |id: &&Sid| **id != *user && !TRUSTED.contains(&&*id.to_string());
    if let Some(owner) = security.owner().filter(is_a_stranger) {
        return Ok(Some(format!("belongs to user {owner}")));
    }
    let Some(list) = security.dacl() else {
        return Ok(Some("is open to all users".to_owned()));
    };
    let entries = (0..list.len()).filter_map(|index| list.get_ace(index));
    let grants = entries.filter(|entry| entry.ace_type() == AceType::ACCESS_ALLOWED_ACE_TYPE);
    let stranger = grants.filter_map(|entry| entry.sid()).find(is_a_stranger);
    Ok(stranger.map(|stranger| format!("is open to other users ({stranger})")))
}
