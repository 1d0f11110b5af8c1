//! The last line of a page, which lets `--verify` say whether the page still holds, and if not, why.
//!
//! Format 1: `<!-- promptlint 1 PLACE HEAD WORK PAGE -->`, each a hash of ten hex digits.

use anyhow::{Context, Result, bail};

use super::tree::Tree;
use crate::scratch::name::digest;

const OPENING: &str = "<!-- promptlint ";
const VERSION: &str = "1";
const DIGITS: usize = 10;

pub struct Seal {
    place: String,
    head: String,
    work: String,
}

impl Seal {
    pub const LENGTH: usize =
        "\n".len() + OPENING.len() + VERSION.len() + 4 * (1 + DIGITS) + " -->\n".len();

    pub fn of(tree: &Tree, notes: &[String; 2]) -> Self {
        let head = tree
            .head
            .iter()
            .flat_map(|head| [&head.branch, &head.commit]);
        let head: Vec<_> = head
            .map(|part| part.as_deref().unwrap_or_default())
            .collect();
        // The notes are on the page even if git ignores them.
        let work = [tree.changes_digest(), notes.join("\0").into_bytes()].concat();
        Self {
            place: digest(tree.root.as_os_str().as_encoded_bytes(), DIGITS),
            head: digest(head.join(" ").as_bytes(), DIGITS),
            work: digest(&work, DIGITS),
        }
    }

    pub fn close(&self, body: String) -> String {
        let page = digest(body.as_bytes(), DIGITS);
        format!(
            "{body}\n{OPENING}{VERSION} {} {} {} {page} -->\n",
            self.place, self.head, self.work
        )
    }

    /// How the state that `page` was sealed in differs from this one.
    pub fn compare(&self, page: &str) -> Result<Option<&'static str>> {
        let (body, line) = page.trim_end().rsplit_once('\n').unwrap_or_default();
        let fields = line
            .strip_prefix(OPENING)
            .context("it is not a whole snapshot")?;
        let [VERSION, place, head, work, content, "-->"] =
            fields.split(' ').collect::<Vec<_>>()[..]
        else {
            bail!("it is damaged, or from a newer promptlint");
        };
        let checks = [
            (place == self.place, "it describes another worktree"),
            (head == self.head, "it is stale: HEAD has moved"),
            (
                work == self.work,
                "it is stale: uncommitted files have changed",
            ),
            (
                content == digest(body.as_bytes(), DIGITS),
                "it was edited after it was written",
            ),
        ];
        Ok(checks
            .into_iter()
            .find(|(holds, _)| !holds)
            .map(|(_, reason)| reason))
    }
}
