//! A copy of this program as a child process, and messages to and from it.
//!
//! Safe Rust can hand a child only its three standard streams. So the socket takes the place of standard
//! input, and the real one is sent through it.

use std::env;
use std::io::{self, BufRead, BufReader, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use rustix::process::{self as system, Pid, WaitOptions};
use serde::Serialize;
use serde::de::DeserializeOwned;

const SPACE_FOR_A_FILE: usize = rustix::cmsg_space!(ScmRights(1));

#[derive(Clone)]
pub struct Outbox(Arc<Mutex<UnixStream>>);

pub struct Inbox(BufReader<UnixStream>);

/// The copy. It has a name of its own, so that what is aimed at this program misses it, and it is woken
/// whenever something stops it.
pub struct Twin {
    pub outbox: Outbox,
    pub inbox: Inbox,
    minder: Option<JoinHandle<()>>,
}

impl Twin {
    /// The copy is known by the argument, and then does the work.
    pub fn start(name: &str, argument: &str, _work: fn()) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        send_standard_input(&ours)?;
        // A sandbox may lack `/proc`.
        let program = env::current_exe()
            .or_else(|error| env::args_os().next().map(Into::into).ok_or(error))?;
        let mut twin = Command::new(program);
        twin.arg0(name).arg(argument).stdin(OwnedFd::from(theirs));
        let pid = Pid::from_child(&twin.spawn()?);
        let (outbox, inbox) = ends(ours)?;
        Ok(Self {
            outbox,
            inbox,
            minder: Some(thread::spawn(move || keep_awake(pid))),
        })
    }
}

impl Drop for Twin {
    fn drop(&mut self) {
        // Either fails only if the twin has gone already.
        let _ = self.inbox.0.get_ref().shutdown(Shutdown::Both);
        let _ = self.minder.take().map(JoinHandle::join);
    }
}

/// In the twin: the channel, and the standard input of the process that started it.
pub fn join(name: &str) -> io::Result<(Outbox, Inbox, Stdio)> {
    rename(name)?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let input = receive_file(&socket)?;
    let (outbox, inbox) = ends(socket)?;
    Ok((outbox, inbox, input.into()))
}

impl Outbox {
    /// Whether the other end was there to take it.
    pub fn send(&self, message: &impl Serialize) -> bool {
        let mut line = serde_json::to_vec(message).expect("a message has no map");
        line.push(b'\n');
        self.0
            .lock()
            .is_ok_and(|mut socket| socket.write_all(&line).is_ok())
    }
}

impl Inbox {
    /// `None` once the other end has gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut line = String::new();
        self.0.read_line(&mut line).ok()?;
        serde_json::from_str(&line).ok()
    }
}

fn ends(socket: UnixStream) -> io::Result<(Outbox, Inbox)> {
    Ok((
        Outbox(Arc::new(Mutex::new(socket.try_clone()?))),
        Inbox(BufReader::new(socket)),
    ))
}

fn keep_awake(pid: Pid) {
    let next_change = || {
        retry_on_intr(|| system::waitpid(Some(pid), WaitOptions::UNTRACED))
            .ok()
            .flatten()
    };
    while next_change().is_some_and(|(_, status)| status.stopped()) {
        // It fails only if the twin has been killed since.
        let _ = system::kill_process(pid, system::Signal::CONT);
    }
}

fn send_standard_input(socket: &UnixStream) -> io::Result<()> {
    let input = io::stdin();
    let files = [input.as_fd()];
    let mut space = [MaybeUninit::uninit(); SPACE_FOR_A_FILE];
    let mut enclosure = SendAncillaryBuffer::new(&mut space);
    enclosure.push(SendAncillaryMessage::ScmRights(&files));
    net::sendmsg(
        socket,
        &[IoSlice::new(&[0])],
        &mut enclosure,
        SendFlags::empty(),
    )?;
    Ok(())
}

fn receive_file(socket: &UnixStream) -> io::Result<OwnedFd> {
    let mut space = [MaybeUninit::uninit(); SPACE_FOR_A_FILE];
    let mut enclosure = RecvAncillaryBuffer::new(&mut space);
    net::recvmsg(
        socket,
        &mut [IoSliceMut::new(&mut [0])],
        &mut enclosure,
        RecvFlags::empty(),
    )?;
    let file = enclosure.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut files) => files.next(),
        _ => None,
    });
    let file = file.ok_or(io::ErrorKind::UnexpectedEof)?;
    fcntl_setfd(&file, FdFlags::CLOEXEC)?;
    Ok(file)
}

/// `pkill` and `killall` go by this name on Linux, and by the first argument elsewhere.
fn rename(#[cfg_attr(not(target_os = "linux"), expect(unused))] name: &str) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::thread::set_name(&std::ffi::CString::new(name)?)?;
    Ok(())
}
