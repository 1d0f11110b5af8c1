//! Why a finding that could have a fix has none.

use super::Risk;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Withheld {
    // The file.
    #[error("the file is not known to be prose")]
    NotProse,
    #[error("the string that holds it has no room for a paragraph")]
    NoRoom,
    #[error("the string that holds it needs escapes")]
    NeedsEscapes,
    #[error("several prompts of the file use it")]
    SeveralPrompts,
    #[error("the frontmatter names it, and only the host reads that")]
    InFrontmatter,
    #[error("the host runs a use of it before the reader can make a directory")]
    HostUsesIt,
    #[error("a comment accepts one of its uses as it is")]
    Accepted,
    #[error("the config allows `{0}`, which would move too")]
    Allowed(String),

    // What the path is for.
    #[error("a lock or a socket works only where the others look for it")]
    MeetingPoint,
    #[error("it may be one of the project's own files")]
    ProjectsOwn,
    #[error("it may list paths that are relative to where it is")]
    ListsPaths,
    #[error("it is also used on another host, in a container or under a lock")]
    OutOfReach,
    #[error("another user needs it, and could not enter a private directory")]
    OtherUser,
    #[error("this text does not create it, so whatever does would not follow")]
    NotCreated,
    #[error("a pattern first deletes files that something else made")]
    SweptFirst,
    #[error("something else makes the directory that it is in")]
    ParentNotMade,

    // How it is spelled.
    #[error("it is put together from parts, not spelled out")]
    PutTogether,
    #[error("it is named in two temp directories, which may be two files")]
    TwoRoots,
    #[error("a `mktemp` template may match it")]
    MatchesATemplate,
    #[error("it is the target of a link")]
    LinkTarget,
    #[error("it is also part of a longer word, such as a URL or a list of paths")]
    InLongerWord,
    #[error("`{0}` may be the same file, or be made from it")]
    MayGive(String),
    #[error("a command may reach it through the temp directory itself")]
    ThroughRoot,

    // Other files.
    #[error("{0} names it too, and would be left behind")]
    NamedBy(String),
    #[error("another file reads it where it is")]
    ReadWhereItIs,
    #[error("it is a hand-off between files, which plain `mktemp` cannot carry")]
    HandOffNeedsPromptlint,
    #[error("it is a hand-off with {0}, which is not being fixed")]
    PartnerNotFixed(String),
    #[error("it is a hand-off with {0}, where {1}")]
    PartnerStays(String, Box<Withheld>),

    // A lost variable.
    #[error("the fix of a lost variable rewrites it")]
    Rewritten,
    #[error("another lost variable is made from it")]
    BuiltOn,
    #[error("its value is not simply a `mktemp` call or a temp path")]
    UnusualValue,
    #[error("it is given several values")]
    SeveralValues,
    #[error("two of its paths would get one name")]
    NamesMerge,
    #[error("its path is also spelled out elsewhere")]
    AlsoSpelledOut,
    #[error("a trap removes it when its block ends")]
    Trapped,
    #[error("a later use takes it apart")]
    TakenApart,

    // A template.
    #[error("it is not a template with a suffix")]
    NoSuffix,
    #[error("its suffix varies")]
    SuffixVaries,
    #[error("the call has other options")]
    OtherOptions,
    #[error("its quoting is unusual")]
    UnusualQuoting,
    #[error("the host runs it, and stops at a command that is not allowed")]
    HostRunsIt,
    #[error("its output is not simply kept in a variable")]
    NotKept,
    #[error(transparent)]
    Risky(#[from] Risk),

    // Far beyond real files.
    #[error("the file has more than {0} such variables and templates")]
    TooManySearches(usize),
    #[error("a pattern ties it to more than {0} other names")]
    TooManyNames(usize),
    #[error("the file has more than {0} temp paths that it does not make")]
    TooManyStrays(usize),
    #[error("an internal error stopped the planning of this file's fixes; please report this")]
    InternalError,
}
