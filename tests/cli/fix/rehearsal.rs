//! Runs a block before and after its safe fix, to see that only the path has changed.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::{Run, Sandbox};

const SHELLS: [&str; 3] = ["bash", "dash", "zsh"];

/// What `mktemp` makes up: a directory, or the middle of a file's name.
static RANDOM_DIRECTORY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"/tmp/[\w-]+\.\w{6}/").unwrap());
static RANDOM_PART: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\.\w{6}\.").unwrap());

/// Each file's name with its mode and content.
type Files = BTreeMap<String, (u32, String)>;

#[derive(Debug)]
struct Outcome {
    output: String,
    status: i32,
    project: Files,
    temp: Files,
}

pub fn fenced(block: &str) -> String {
    format!("```bash\n{block}\n```\n")
}

/// Each version runs twice in a row in each shell, in a project of the files `beside` it.
#[track_caller]
pub fn assert_same_behaviour(before: &str, after: &str, beside: &[(&str, &str)]) {
    for shell in SHELLS {
        let (old, new) = (
            run_twice(shell, before, beside),
            run_twice(shell, after, beside),
        );
        let story = format!("in {shell}:\n{before}\n{after}\n{old:#?}\n{new:#?}");
        for (old, new) in old.iter().zip(&new) {
            assert!(
                (&old.output, old.status, &old.project) == (&new.output, new.status, &new.project),
                "{story}"
            );
            // The old place also holds what the run before left there.
            assert!(
                new.temp
                    .iter()
                    .all(|(name, file)| old.temp.get(name) == Some(file)),
                "{story}"
            );
        }
        assert!(old[0].temp == new[0].temp, "{story}");
    }
}

fn run_twice(shell: &str, markdown: &str, beside: &[(&str, &str)]) -> [Outcome; 2] {
    let project = Sandbox::with(&[]);
    let temp = project.top.join("t");
    fs::create_dir(&temp).unwrap();
    let inward = |text: &str| text.replace("/tmp", temp.to_str().unwrap());
    let outward = |text: &str| {
        let text = text
            .replace(temp.to_str().unwrap(), "/tmp")
            .replace(project.top.to_str().unwrap(), "");
        RANDOM_PART
            .replace_all(&RANDOM_DIRECTORY.replace_all(&text, "/tmp/"), ".")
            .into_owned()
    };
    beside
        .iter()
        .for_each(|(path, text)| project.write(path, inward(text)));
    let block: Vec<_> = markdown
        .lines()
        .filter(|line| !line.starts_with("```"))
        .collect();
    project.write("../block", inward(&block.join("\n")) + "\n");

    [(); 2].map(|()| {
        let run = Run::of(project.program(shell).arg("../block").env("TMPDIR", &temp));
        // A fix may print the new path.
        let is_a_path =
            |line: &&str| line.starts_with(temp.to_str().unwrap()) && !line.contains([' ', ':']);
        let output: Vec<_> = run.stdout.lines().filter(|line| !is_a_path(line)).collect();
        let outcome = Outcome {
            output: outward(&output.join("\n")),
            status: run.code,
            project: files(&project.root, outward),
            temp: files(&temp, outward),
        };
        remove_private_directories(&temp);
        outcome
    })
}

fn files(directory: &Path, outward: impl Fn(&str) -> String) -> Files {
    let entries = WalkDir::new(directory).into_iter().map(Result::unwrap);
    let file = |entry: walkdir::DirEntry| {
        let mode = entry.path().metadata().unwrap().permissions().mode();
        let content = String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned();
        (
            outward(entry.path().to_str().unwrap()),
            (mode, outward(&content)),
        )
    };
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(file)
        .collect()
}

/// No later run can know their names.
fn remove_private_directories(temp: &Path) {
    for entry in fs::read_dir(temp).unwrap().map(Result::unwrap) {
        if RANDOM_DIRECTORY.is_match(&format!("/tmp/{}/", entry.file_name().display())) {
            fs::remove_dir_all(entry.path()).unwrap();
        }
    }
}
