//! The texts that the editor has open in one project.

use std::path::{Path, PathBuf};

use lsp_types::Url;

use crate::workspace::Texts;

pub struct Document {
    pub uri: Url,
    /// It is real, so a file and a link to it have the same.
    pub path: PathBuf,
    pub version: i32,
    pub text: String,
    /// A byte order mark came before the text, and takes a column.
    pub has_a_mark: bool,
}

/// Of two with one path, the one that was last used counts.
#[derive(Default)]
pub struct Documents(Vec<Document>);

impl Document {
    pub fn new(uri: Url, path: PathBuf, version: i32, text: &str) -> Self {
        let bare = text.strip_prefix('\u{feff}');
        Self {
            uri,
            path,
            version,
            text: bare.unwrap_or(text).to_owned(),
            has_a_mark: bare.is_some(),
        }
    }
}

impl Documents {
    pub fn put(&mut self, document: Document) {
        self.remove(&document.uri);
        self.0.push(document);
    }

    pub fn remove(&mut self, uri: &Url) -> Option<Document> {
        self.0
            .extract_if(.., |document| document.uri == *uri)
            .next()
    }

    pub fn get(&self, uri: &Url) -> Option<&Document> {
        self.0.iter().find(|document| document.uri == *uri)
    }

    pub fn at(&self, path: &Path) -> Option<&Document> {
        self.0.iter().rfind(|document| document.path == path)
    }

    /// Those whose text is the one that is checked.
    pub fn in_force(&self) -> impl Iterator<Item = &Document> {
        self.0.iter().filter(|document| {
            self.at(&document.path)
                .is_some_and(|last| last.text == document.text)
        })
    }

    pub fn texts(&self) -> Texts {
        let mut texts = Texts::default();
        self.0
            .iter()
            .for_each(|document| texts.overlay(document.path.clone(), document.text.clone()));
        texts
    }
}
