//! A file's text, and lines and columns in it.

use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

const STRIDE: usize = 1024;

/// Byte offsets into a [`Source`]. Offsets into any other text are plain ranges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    pub fn contains(self, offset: usize) -> bool {
        self.range().contains(&offset)
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug)]
pub struct Source {
    pub text: Arc<String>,
    /// The position at every `STRIDE` bytes, so that none is counted from far away, however long its line.
    landmarks: OnceLock<Vec<Position>>,
}

impl Source {
    pub fn new(text: Arc<String>) -> Self {
        Self { text, landmarks: OnceLock::new() }
    }

    pub fn position(&self, offset: usize) -> Position {
        let bytes = self.text.as_bytes();
        let landmarks = self.landmarks.get_or_init(|| {
            let mut positions = vec![Position { line: 1, column: 1 }];
            bytes
                .chunks(STRIDE)
                .for_each(|chunk| positions.push(positions[positions.len() - 1].after(chunk)));
            positions
        });
        landmarks[offset / STRIDE].after(&bytes[offset / STRIDE * STRIDE..offset])
    }
}

/// Most files keep no text, and share this one.
impl Default for Source {
    fn default() -> Self {
        static EMPTY: LazyLock<Arc<String>> = LazyLock::new(Arc::default);
        Self::new(EMPTY.clone())
    }
}

impl Position {
    fn after(self, bytes: &[u8]) -> Self {
        let characters = |bytes: &[u8]| bytes.iter().filter(|&&byte| !matches!(byte, 0x80..0xC0)).count();
        match memchr::memrchr(b'\n', bytes) {
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', bytes).count(),
                column: characters(&bytes[last..]),
            },
            None => Self { column: self.column + characters(bytes), ..self },
        }
    }
}
