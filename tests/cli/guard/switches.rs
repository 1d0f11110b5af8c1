//! Killing by name, and global switches.

use super::Machine;

#[test]
fn they_get_a_note_while_another_session_is_live() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    let commands = [
        "pkill -f vite",
        "lsof -ti :3000 | xargs kill",
        "gh auth switch --user x",
    ];
    first.subagent("one").may("true");
    commands.iter().for_each(|command| first.may(command));

    other.may("true");
    for command in commands {
        assert!(
            first.ask(command).is_a_note_on("session other"),
            "{command}"
        );
    }
    first.may("kill 4711; pkill -HUP nginx; kubectl --context a get pods");
    other.announce("SessionEnd");
    commands.iter().for_each(|command| first.may(command));
}
