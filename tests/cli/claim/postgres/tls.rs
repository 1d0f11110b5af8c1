//! Each way to ask for TLS, beside `psql`. The server's certificate is self-signed, for `localhost`.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use super::{project, server};
use crate::support::{Run, Sandbox};

const MODES: [&str; 7] = [
    "",
    "&sslmode=disable",
    "&sslmode=allow",
    "&sslmode=prefer",
    "&sslmode=require",
    "&sslmode=verify-ca",
    "&sslmode=verify-full",
];

/// It holds the certificates and the Unix socket.
fn server_home() -> PathBuf {
    env::var("PROMPTLINT_TEST_POSTGRES_HOME").unwrap().into()
}

fn url(user: &str, host: &str, options: &str) -> String {
    let server = server()
        .replace("//promptlint:", &format!("//{user}:"))
        .replace("127.0.0.1", host);
    format!("{server}?application_name=test{options}")
}

/// Whether promptlint gets in, given that `psql` does just the same.
#[track_caller]
fn connects(project: &Sandbox, url: &str) -> bool {
    let run = |command: &mut Command| Run::of(command.env("PROMPTLINT_STORE", url));
    let ours = run(&mut project.command("claim list"));
    let theirs = run(project.program("psql").args([url, "--command", "SELECT"]));
    assert_eq!(
        ours.code == 0,
        theirs.code == 0,
        "{url}\n{}{}",
        ours.stderr,
        theirs.stderr
    );
    ours.code == 0
}

/// For each mode: `t` if a server that demands TLS is reached, `p` if one that forbids it is, `b` for both.
#[track_caller]
fn outcomes(project: &Sandbox, host: &str, options: &str) -> String {
    let outcome = |mode| match ["tls_only", "plain_only"]
        .map(|user| connects(project, &url(user, host, &format!("{options}{mode}"))))
    {
        [true, true] => 'b',
        [true, false] => 't',
        [false, true] => 'p',
        [false, false] => '-',
    };
    MODES.into_iter().map(outcome).collect()
}

#[test]
fn with_no_root_nothing_can_be_verified() {
    assert_eq!(outcomes(&project(""), "localhost", ""), "bpbbt--");
}

#[test]
fn a_root_is_used_in_every_mode() {
    let project = project("");
    let root = |name| format!("&sslrootcert={}", server_home().join(name).display());
    assert_eq!(
        outcomes(&project, "localhost", &root("server.crt")),
        "bpbbttt"
    );
    assert_eq!(
        outcomes(&project, "127.0.0.1", &root("server.crt")),
        "bpbbtt-"
    );
    assert_eq!(
        outcomes(&project, "localhost", &root("stranger.crt")),
        "pppp---"
    );
}

#[test]
fn the_root_in_the_home_directory_counts() {
    let project = project("");
    for (certificate, expected) in [("server.crt", "bpbbttt"), ("stranger.crt", "pppp---")] {
        project.write(
            "../.postgresql/root.crt",
            fs::read(server_home().join(certificate)).unwrap(),
        );
        assert_eq!(outcomes(&project, "localhost", ""), expected);
    }
}

/// Needs `psql` 16 or later, which `.ci/run` installs.
#[test]
fn the_systems_roots_force_verify_full() {
    let mut project = project("");
    assert_eq!(
        outcomes(&project, "localhost", "&sslrootcert=system"),
        "-------"
    );
    project.environment.push((
        "SSL_CERT_FILE",
        server_home().join("server.crt").display().to_string(),
    ));
    assert_eq!(
        outcomes(&project, "localhost", "&sslrootcert=system"),
        "t-----t"
    );
    assert_eq!(
        outcomes(&project, "127.0.0.1", "&sslrootcert=system"),
        "-------"
    );
}

#[test]
fn a_unix_socket_needs_no_tls() {
    let socket = server_home().display().to_string().replace('/', "%2F");
    assert_eq!(outcomes(&project(""), &socket, ""), "bbbbbbb");
}

#[test]
fn the_environment_gives_the_defaults() {
    let mut project = project("");
    project
        .environment
        .push(("PGSSLMODE", "verify-full".into()));
    project.environment.push((
        "PGSSLROOTCERT",
        server_home().join("server.crt").display().to_string(),
    ));
    assert_eq!(outcomes(&project, "127.0.0.1", ""), "-pbbtt-");
}

#[test]
fn no_spelling_of_the_query_drops_sslmode() {
    let project = project("");
    let password = server().split([':', '@']).nth(2).unwrap().to_owned();
    for (mode, is_let_in) in [("require", false), ("disable", true)] {
        let with_user = url(
            "plain_only",
            "localhost",
            &format!("&sslmode={mode}&application_name=a@b"),
        );
        let without = with_user.replace(&format!("plain_only:{password}@"), "");
        for url in [
            format!("{without}&user=plain_only&password={password}"),
            with_user.replace("sslmode", "ssl%6Dode"),
            with_user,
        ] {
            assert_eq!(connects(&project, &url), is_let_in, "{url}");
        }
    }
}

#[test]
fn hosts_are_tried_in_turn_and_options_replace_them() {
    let (project, silent) = (project(""), TcpListener::bind("127.0.0.1:0").unwrap());
    let (socket, silent) = (
        server_home().display().to_string(),
        silent.local_addr().unwrap(),
    );
    let root = format!("&sslmode=verify-full&sslrootcert={socket}/server.crt");
    assert!(connects(
        &project,
        &url(
            "tls_only",
            &format!("{silent},localhost"),
            "&connect_timeout=2"
        )
    ));
    assert!(connects(
        &project,
        &url(
            "tls_only",
            "localhost",
            &format!("&host={socket},localhost&sslmode=require")
        )
    ));
    assert!(connects(
        &project,
        &url("tls_only", "", "&hostaddr=127.0.0.1")
    ));
    assert!(!connects(
        &project,
        &url("tls_only", "localhost", &format!("&host=127.0.0.1{root}"))
    ));
}
