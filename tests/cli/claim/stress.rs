//! Rivals with short leases, whose supervisors are stopped and killed at random.
//! `PROMPTLINT_TEST_HOLDS=10000` gives the long form.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{env, fs, thread};

use fastrand::Rng;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::conformance::NewProject;
use crate::support::Sandbox;

const KEYS: u64 = 3;
const RIVALS_FOR_A_KEY: u64 = 3;
const LONGER_THAN_A_LEASE: Duration = Duration::from_millis(900);

/// Adds its hold's name to its key's log, again and again.
const BEAT: &str =
    r#"i=0; while [ $i -lt "$BEATS" ]; do echo "$HOLD" >> "$LOG"; sleep 0.02; i=$((i + 1)); done"#;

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

pub fn no_signal_makes_two_holds_overlap(new: NewProject) {
    let wanted = env::var("PROMPTLINT_TEST_HOLDS").map_or(100, |holds| holds.parse().unwrap());
    let (project, holds) = (new(""), AtomicUsize::new(0));
    project.write("beat", BEAT);
    thread::scope(|scope| {
        for rival in 0..KEYS * RIVALS_FOR_A_KEY {
            let (project, holds, mut random) = (&project, &holds, Rng::with_seed(rival));
            scope.spawn(move || {
                while holds.load(Ordering::Relaxed) < wanted {
                    holds.fetch_add(
                        hold(project, rival % KEYS, &mut random).into(),
                        Ordering::Relaxed,
                    );
                }
            });
        }
    });

    let mut seen = HashSet::new();
    for key in 0..KEYS {
        let log = fs::read_to_string(project.root.join(format!("log-{key}"))).unwrap();
        let mut turns: Vec<_> = log.lines().map(str::to_owned).collect();
        turns.dedup();
        for turn in turns {
            assert!(
                seen.insert(turn.clone()),
                "{turn} went on after the next holder had begun"
            );
        }
    }
    assert!(seen.len() >= wanted);
}

/// Whether the command got to run.
fn hold(project: &Sandbox, key: u64, random: &mut Rng) -> bool {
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

    let mut command = project.command(&format!(
        "claim run --key {key} --wait 1m --ttl {}ms",
        random.u32(80..600)
    ));
    command.args([
        "--",
        "sh",
        "-c",
        &format!(r#"echo "$HOLD" >> "$LOG"; echo $PPID; {script}"#),
    ]);
    command.env("LOG", format!("log-{key}")).env(
        "HOLD",
        format!("{:x} `{script}` {signal:?}", random.u64(..)),
    );
    command.env("BEATS", if signal.is_some() { "50" } else { "2" });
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
    child.wait().unwrap();
    output.count() > 0 || keeper.is_some()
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
