//! What could not be shown about a fix, which is therefore not safe.

use std::fmt;

#[derive(Clone, Debug)]
pub enum Risk {
    // The file.
    NotInTemp,
    OutsideBlock,
    NamedElsewhere,
    NamedBy(String),
    AllowedTools,
    Gemini,
    // The block.
    NotPlain,
    SeveralCalls,
    Meddles(String),
    Observed,
    // The path.
    NotMadeFirst,
    NameVaries,
    NotExpanded,
    UseUnknown,
    GivenTo(String),
    InFunction,
    CarriedOff(String),
    OthersStay,
    Siblings,
    LeftForOthers,
    // What the block runs.
    UnreadScript(String),
    ReachedBy(String),
    TooMuchIgnored,
}

impl fmt::Display for Risk {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotInTemp => write!(out, "something may expect it in the place where it is"),
            Self::OutsideBlock => write!(out, "it is used outside a shell block"),
            Self::NamedElsewhere => write!(out, "another block or sentence names it"),
            Self::NamedBy(file) => write!(out, "{file} names it too"),
            Self::AllowedTools => write!(out, "`allowed-tools` may not allow a new command"),
            Self::Gemini => write!(out, "Gemini CLI reads this file, and refuses `$(…)`"),
            Self::NotPlain => write!(out, "the block is not plain shell"),
            Self::SeveralCalls => write!(out, "each part of the block may be a call of its own"),
            Self::Meddles(command) => write!(out, "`{command}` may change or show the state of the shell"),
            Self::Observed => write!(out, "a new command would change the last status or argument"),
            Self::NotMadeFirst => {
                write!(
                    out,
                    "the block may not make it anew before it uses it, so it may be kept state or an input"
                )
            }
            Self::NameVaries => write!(out, "its name may stand for other files too"),
            Self::NotExpanded => write!(out, "a variable would not be expanded where it stands"),
            Self::UseUnknown => write!(out, "one of its uses is not simply as a file"),
            Self::GivenTo(program) => write!(out, "`{program}` may count on where it is"),
            Self::InFunction => write!(out, "a function uses it, and may run in another shell"),
            Self::CarriedOff(variable) => write!(out, "`${variable}` may carry it elsewhere"),
            Self::OthersStay => write!(out, "the text uses the temp directory in another way too"),
            Self::Siblings => write!(out, "a script in the temp directory may look for files beside it"),
            Self::LeftForOthers => write!(out, "the block leaves it for others to find"),
            Self::UnreadScript(name) => write!(out, "the block runs {name}, which is not in the project"),
            Self::ReachedBy(file) => write!(out, "the block may run {file}, which may reach it"),
            Self::TooMuchIgnored => {
                write!(out, "the block may run one of more ignored files than can be searched")
            }
        }
    }
}

impl std::error::Error for Risk {}

pub fn require(is_shown: bool, risk: Risk) -> Result<(), Risk> {
    if is_shown { Ok(()) } else { Err(risk) }
}
