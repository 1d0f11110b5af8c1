//! The ways in which one file leads its reader, or a host, to another.

use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Link {
    pub kind: LinkKind,
    /// With known variables resolved.
    pub written: String,
    pub span: Span,
    /// Filled in once the file has been read, as most files keep no text.
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    /// The host pulls the text in.
    Import,
    /// The reader is told to do what a document says.
    Follow,
    /// A script is run or sourced.
    Run,
    /// A launcher is told to run a script beside it, which is named without its ending.
    Handler,
    /// A module, with `/` between its parts and no ending.
    Python,
    /// A module, which may lack its ending.
    JavaScript,
    /// A manifest names a prompt, or a folder of them.
    Prompts,
    /// A manifest names a file of hooks or servers.
    Settings,
    /// A marketplace names a plugin's folder.
    Plugin,
}

impl Link {
    pub fn new(kind: LinkKind, written: &str, span: Span) -> Self {
        Self {
            kind,
            written: written.to_owned(),
            span,
            line: 0,
        }
    }

    pub fn to_python_module(module: &str, span: Span) -> Self {
        let name = module.trim_start_matches('.');
        let upward = "../".repeat((module.len() - name.len()).saturating_sub(1));
        Self::new(LinkKind::Python, &(upward + &name.replace('.', "/")), span)
    }
}
