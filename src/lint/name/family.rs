//! Names that may be one file have a family in common: the first
//! component below the temp directory, with a `*` for each part that varies.

use super::{Name, Part, spelling};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Temp(String),
    /// Any other path stands alone.
    Exact(String),
}

impl Name {
    pub fn family(&self) -> Family {
        let (Some(top), Some(Family::Temp(skeleton))) = (self.top(), self.loose_family()) else {
            return Family::Exact(self.to_string());
        };
        // `<topic>.md` would claim every Markdown file, where `*.md` means to.
        let without_extension = skeleton
            .rsplit_once('.')
            .filter(|_| !spelling::is_pattern(top));
        let stem = without_extension.map_or(&*skeleton, |(stem, _)| stem);
        let is_telling = stem.contains(char::is_alphanumeric) || !skeleton.contains('*');
        Family::Temp(if is_telling {
            skeleton
        } else {
            top.replace(['{', '}'], "").replace('*', "∗")
        })
    }

    /// With a `*` even where little else is left, as in `/tmp/$1`. `None` outside the temp directory.
    pub fn loose_family(&self) -> Option<Family> {
        let (mut copied, mut skeleton) = (self.root + 1, String::new());
        let end = copied + self.top()?.len();
        let ranges = self.parts.iter().map(|part| match part {
            Part::Wildcard(at) => *at..at + 1,
            Part::Hole(range, _) => range.clone(),
        });
        for range in ranges.take_while(|range| range.end <= end) {
            skeleton.extend([&self.text[copied..range.start], "*"]);
            copied = range.end;
        }
        Some(Family::Temp(skeleton + &self.text[copied..end]))
    }

    /// The first component below the temp directory.
    pub fn top(&self) -> Option<&str> {
        spelling::components(self.below_root())
            .next()
            .filter(|_| self.is_in_temp())
    }
}

impl Family {
    /// What its names start with, up to an extension.
    pub fn stem(&self) -> &str {
        let (Self::Temp(name) | Self::Exact(name)) = self;
        name.split(['.', '*'])
            .find(|part| !part.is_empty())
            .unwrap_or_default()
    }

    pub fn varies(&self) -> bool {
        matches!(self, Self::Temp(skeleton) if skeleton.contains('*'))
    }

    /// All that it covers sorts between these two.
    pub fn bounds(&self) -> (Self, Self) {
        let (Self::Temp(name) | Self::Exact(name)) = self;
        let start = name.split('*').next().unwrap_or(name);
        (
            Self::Temp(start.to_owned()),
            Self::Temp(format!("{start}{}", char::MAX)),
        )
    }

    /// Whether every name of `other` is one of this family's too.
    pub fn covers(&self, other: &Self) -> bool {
        let (Self::Temp(skeleton), Self::Temp(name)) = (self, other) else {
            return self == other;
        };
        spelling::fits(skeleton, name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_is_whatever_may_be_one_file() {
        let family = |written| Name::parse(written).family();
        let covers = |one, other| family(one).covers(&family(other));
        assert_eq!(family("/tmp/pr-<number>/a"), family("$TMPDIR/pr-${PR}/b"));
        assert!(
            covers("/tmp/pr-$PR.md", "/tmp/pr-12.md") && covers("/tmp/*.png", "/tmp/a-<n>.png")
        );
        assert!(
            !covers("/tmp/pr-$PR.md", "/tmp/pr-12.txt")
                && !covers("/tmp/<topic>.md", "/tmp/a.md")
                && !covers("/tmp/*", "/tmp/a")
        );
    }
}
