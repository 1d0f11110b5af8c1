//! Rivals that queue for files and trees with short leases, and are stopped, killed and broken at random.
//! `PROMPTLINT_TEST_HOLDS=10000` gives the long form.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, thread};

use fastrand::Rng;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::NewProject;
use crate::support::Sandbox;

for_each_store![no_two_holds_overlap_and_nobody_starves];

/// What is claimed, and the logs of all that it covers.
#[derive(Clone, Copy)]
struct Wish {
    subjects: &'static str,
    logs: &'static str,
}

const LOGS: [&str; 3] = ["x.log", "y.log", "k.log"];
const WISHES: [(&str, &str); 9] = [
    ("a/x", "x.log"),
    ("a/x", "x.log"),
    ("a/b/y", "y.log"),
    ("--tree a/b", "y.log"),
    ("--tree a", "x.log y.log"),
    ("a/b/y a/x", "x.log y.log"),
    ("--key k", "k.log"),
    ("--key k", "k.log"),
    ("--key k", "k.log"),
];
const HELD: i32 = 3;
const LONGER_THAN_A_LEASE: Duration = Duration::from_millis(900);

const SIGN: &str = r#"for log in $LOGS; do echo "$HOLD" >> "$log"; done"#;
const BEAT: &str = r#"i=0; while [ $i -lt "$BEATS" ]; do . ./sign; sleep 0.02; i=$((i + 1)); done"#;

/// The last two leave the process group, which can be followed only on Linux.
const COMMANDS: [&str; 5] = [
    ". ./beat",
    "trap '' TERM; . ./beat",
    "sh beat &",
    "timeout 60 sh beat; true",
    "trap '' TERM; (setsid sh beat &)",
];

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Supervisor,
    ItsGroup,
    Keeper,
}

fn no_two_holds_overlap_and_nobody_starves(new: NewProject) {
    let wanted = env::var("PROMPTLINT_TEST_HOLDS").map_or(100, |holds| holds.parse().unwrap());
    let project = new("");
    project.write("sign", SIGN);
    project.write("beat", BEAT);
    // Each goes on until the slowest has had its share, so that one has rivals to the end.
    let (share, satisfied) = (wanted / WISHES.len() / 2, AtomicUsize::new(0));
    thread::scope(|scope| {
        for (seed, (subjects, logs)) in (0..).zip(WISHES) {
            let (project, satisfied, mut random) = (&project, &satisfied, Rng::with_seed(seed));
            scope.spawn(move || {
                let mut holds = 0;
                while satisfied.load(Ordering::Relaxed) < WISHES.len() {
                    let (has_run, code) = hold(project, Wish { subjects, logs }, &mut random);
                    holds += usize::from(has_run);
                    if code == Some(HELD) {
                        satisfied.store(WISHES.len(), Ordering::Relaxed);
                        panic!("{subjects} was waited for in vain");
                    }
                    satisfied.fetch_add((has_run && holds == share).into(), Ordering::Relaxed);
                }
            });
        }
    });

    for log in LOGS {
        let (log, mut seen) = (project.read(log), HashSet::new());
        let mut turns: Vec<_> = log.lines().map(str::to_owned).collect();
        turns.dedup();
        for turn in turns {
            assert!(
                seen.insert(turn.clone()),
                "{turn} went on after the next holder had begun"
            );
        }
        assert!(seen.len() >= share);
    }
}

/// Whether the command got to run, and the exit code.
fn hold(project: &Sandbox, wish: Wish, random: &mut Rng) -> (bool, Option<i32>) {
    let is_linux = cfg!(target_os = "linux");
    let script = random
        .choice(&COMMANDS[..if is_linux { 5 } else { 3 }])
        .unwrap();
    let signal = random
        .choice([Signal::KILL, Signal::STOP, Signal::TERM])
        .filter(|_| random.u8(..4) == 0);
    let targets = [Target::Supervisor, Target::ItsGroup, Target::Keeper];
    let target = *random
        .choice(&targets[..if is_linux { 3 } else { 2 }])
        .unwrap();

    let is_broken = signal.is_none() && random.u8(..6) == 0;

    let mut command = project.command(&format!(
        "claim run {} --wait 1m --ttl {}ms",
        wish.subjects,
        random.u32(80..600)
    ));
    command.args(["--", "sh", "-c", &format!(". ./sign; echo $PPID; {script}")]);
    command.env("LOGS", wish.logs).env(
        "HOLD",
        format!("{:x} `{script}` {signal:?}", random.u64(..)),
    );
    let is_long = signal.is_some() || is_broken;
    command.env("BEATS", if is_long { "50" } else { "2" });
    let mut child = command
        .process_group(0)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();

    // Some are hit while they are still asking for the claim.
    let is_early = target != Target::Keeper && random.u8(..4) == 0;
    let keeper = if is_early {
        None
    } else {
        output
            .next()
            .and_then(|pid| Pid::from_raw(pid.ok()?.parse().ok()?))
    };
    if let Some(signal) = signal {
        thread::sleep(Duration::from_millis(random.u64(..150)));
        disturb(&child, keeper, target, signal);
    }
    // An early one may hit a rival's claim, or none.
    if is_broken {
        let subject = wish.subjects.trim_start_matches("a/b/y ");
        project.run(&format!("claim break {subject} --reason stress"));
    }
    let code = child.wait().unwrap().code();
    (output.count() > 0 || keeper.is_some(), code)
}

fn disturb(supervisor: &Child, keeper: Option<Pid>, target: Target, signal: Signal) {
    // It fails if the target has ended.
    let send = |signal| match (target, keeper) {
        (Target::Keeper, Some(keeper)) => kill_process(keeper, signal).ok(),
        (Target::ItsGroup, _) => kill_process_group(Pid::from_child(supervisor), signal).ok(),
        _ => kill_process(Pid::from_child(supervisor), signal).ok(),
    };
    send(signal);
    if signal == Signal::STOP {
        thread::sleep(LONGER_THAN_A_LEASE);
        send(Signal::CONT);
    }
}
