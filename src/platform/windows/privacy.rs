//! A directory that only its user can open. What is made in it inherits that.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt as _;
use std::path::Path;
use std::{io, ptr};

use fs_at::os::windows::{OpenOptionsExt, SECURITY_DESCRIPTOR};
use windows_permissions::constants::{AceType, SeObjectType, SecurityInformation};
use windows_permissions::utilities::current_process_sid;
use windows_permissions::wrappers::GetNamedSecurityInfo;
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

/// It is private from its first moment.
pub fn create_private_directory(path: &Path) -> io::Result<()> {
    const HAS_A_LIST_AND_INHERITS_NONE: u16 = 0x1004;
    let (Some(parent), Some(name), false) = (path.parent(), path.file_name(), path.is_dir()) else {
        return Ok(());
    };
    fs::create_dir_all(parent)?;
    let parent = File::options()
        .read(true)
        .custom_flags(super::ALSO_A_DIRECTORY)
        .open(parent)?;
    let only_the_user: LocalBox<SecurityDescriptor> =
        format!("D:P(A;OICI;FA;;;{})", *current_process_sid()?).parse()?;
    let list = only_the_user.dacl().ok_or(io::ErrorKind::InvalidData)?;
    let security = SECURITY_DESCRIPTOR {
        Revision: 1,
        Sbz1: 0,
        Control: HAS_A_LIST_AND_INHERITS_NONE,
        Owner: ptr::null_mut(),
        Group: ptr::null_mut(),
        Sacl: ptr::null_mut(),
        Dacl: ptr::from_ref(list).cast_mut().cast(),
    };
    fs_at::OpenOptions::default()
        .security_descriptor(security)
        .mkdir_at(&parent, name)
        .map(drop)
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
