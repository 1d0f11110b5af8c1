//! A command and all that it starts, in two job objects. The outer holds this process too, and ends them all when it
//! goes. The inner can be ended by itself.

use std::ffi::OsString;
use std::process::{self, Command, Stdio};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::Duration;
use std::{io, thread};

use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};
use win32job::{ExtendedLimitInfo, Job};

use super::sighting::look_at;
use super::signal::Signal;

const POLL: Duration = Duration::from_millis(10);

/// It is never closed, since that would end this process with the wrong exit code.
static OUTER: OnceLock<Job> = OnceLock::new();
static COMMAND: OnceLock<Mutex<Box<dyn ChildWrapper>>> = OnceLock::new();

pub enum Death {
    OfTheCommand(u8),
    OfTheLast,
}

pub struct Home;

pub struct Family;

pub struct Heir;

impl Heir {
    pub fn appoint() -> io::Result<Self> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        OUTER.get_or_init(|| job);
        Ok(Self)
    }

    /// Returns when the whole family is dead.
    pub fn kill_all(&self) {
        Family.kill();
        wait_for_the_last();
    }
}

impl Home {
    /// This process joins only now, so that nothing which it has started before counts as family.
    pub fn prepare() -> io::Result<Self> {
        OUTER
            .get()
            .ok_or(io::ErrorKind::NotFound)?
            .assign_current_process()?;
        Ok(Self)
    }

    pub fn start(
        self,
        words: &[OsString],
        variable: (&str, String),
        input: Stdio,
        report: impl Fn(Death) + Send + 'static,
    ) -> io::Result<Family> {
        // By itself, Windows would not find `npm.cmd` for `npm`.
        let mut process =
            Command::new(which::which(&words[0]).map_or(words[0].clone(), Into::into));
        process.args(&words[1..]).envs([variable]).stdin(input);
        let child = CommandWrap::from(process).wrap(JobObject).spawn()?;
        COMMAND.get_or_init(|| Mutex::new(child));
        thread::spawn(move || {
            let code = loop {
                match command().map(|mut command| command.inner_mut().try_wait()) {
                    Some(Ok(None)) => thread::sleep(POLL),
                    ending => {
                        break ending.and_then(|status| status.ok()??.code()?.try_into().ok());
                    }
                }
            };
            report(Death::OfTheCommand(code.unwrap_or(u8::MAX)));
            wait_for_the_last();
            report(Death::OfTheLast);
        });
        Ok(Family)
    }
}

impl Family {
    /// The name and number of each member.
    pub fn living() -> Vec<String> {
        let members = members().unwrap_or_default().into_iter();
        members
            .filter_map(|pid| Some(format!("{} ({pid})", look_at(pid)?.name)))
            .collect()
    }

    /// Nothing can be asked to end here, but by the console.
    pub fn send(&self, signal: Signal) {
        if !signal.was_typed {
            self.kill();
        }
    }

    pub fn kill(&self) {
        // It fails if they have ended.
        let _ = command().map(|mut command| command.start_kill());
    }
}

fn command() -> Option<MutexGuard<'static, Box<dyn ChildWrapper>>> {
    COMMAND.get()?.lock().ok()
}

/// `None` if there are too many to list.
fn members() -> Option<Vec<u32>> {
    let all = OUTER.get()?.query_process_id_list().ok()?.into_iter();
    Some(
        all.map(|pid| pid as u32)
            .filter(|pid| *pid != process::id())
            .collect(),
    )
}

fn wait_for_the_last() {
    while members().is_none_or(|members| !members.is_empty()) {
        thread::sleep(POLL);
    }
}
