//! Paths that may be one file have to move together. A family is what they have in common: the first
//! component below the temp directory, with a `*` for each part that varies.

use crate::lint::access::path;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    Temp(String),
    /// Any other path stands alone.
    Exact(String),
}

impl Family {
    /// `name` is normalised.
    pub fn of(name: &str) -> Self {
        let Some(below) = path::below_temp(name) else {
            return Self::Exact(name.to_owned());
        };
        let first = path::components(below)[0];
        let skeleton =
            path::variable_parts(first).into_iter().fold(first.replace('?', "*"), |skeleton, part| {
                skeleton.replacen(&part.replace('?', "*"), "*", 1)
            });
        // `<topic>.md` would claim every Markdown file, where `*.md` means to.
        let stem = skeleton
            .rsplit_once('.')
            .filter(|_| !path::is_pattern(first))
            .map_or(&*skeleton, |(stem, _)| stem);
        let is_telling = stem.contains(char::is_alphanumeric) || skeleton == first && !first.contains('*');
        Self::Temp(if is_telling { skeleton } else { first.replace(['{', '}'], "").replace('*', "∗") })
    }

    /// With a `*` even where little else is left, as in `/tmp/$1`. `None` outside the temp directory.
    pub fn loosely(name: &str) -> Option<Self> {
        let first = path::components(path::below_temp(name)?)[0];
        let starred = path::variable_parts(first)
            .into_iter()
            .fold(first.to_owned(), |name, part| name.replacen(part, "*", 1));
        Some(Self::Temp(starred.replace('?', "*")))
    }

    /// What its names start with, up to an extension.
    pub fn stem(&self) -> &str {
        let (Self::Temp(name) | Self::Exact(name)) = self;
        name.split(['.', '*']).find(|part| !part.is_empty()).unwrap_or_default()
    }

    pub fn varies(&self) -> bool {
        matches!(self, Self::Temp(skeleton) if skeleton.contains('*'))
    }

    /// All that it covers sorts between these two.
    pub fn bounds(&self) -> (Self, Self) {
        let (Self::Temp(name) | Self::Exact(name)) = self;
        let start = name.split('*').next().unwrap_or(name);
        (Self::Temp(start.to_owned()), Self::Temp(format!("{start}{}", char::MAX)))
    }

    /// Whether every name of `other` is one of this family's too.
    pub fn covers(&self, other: &Self) -> bool {
        let (Self::Temp(skeleton), Self::Temp(name)) = (self, other) else { return self == other };
        let mut literals = skeleton.split('*');
        let rest = name.strip_prefix(literals.next().unwrap_or_default());
        match literals.next_back() {
            None => skeleton == name,
            Some(last) => rest
                .and_then(|rest| rest.strip_suffix(last))
                .and_then(|middle| {
                    literals.try_fold(middle, |rest, literal| Some(rest.split_once(literal)?.1))
                })
                .is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_is_whatever_may_be_one_file() {
        let covers = |one, other| Family::of(one).covers(&Family::of(other));
        assert_eq!(Family::of("/tmp/pr-<number>/a"), Family::of("$TMPDIR/pr-${PR}/b"));
        assert!(covers("/tmp/pr-$PR.md", "/tmp/pr-12.md") && covers("/tmp/*.png", "/tmp/a-<n>.png"));
        assert!(
            !covers("/tmp/pr-$PR.md", "/tmp/pr-12.txt")
                && !covers("/tmp/<topic>.md", "/tmp/a.md")
                && !covers("/tmp/*", "/tmp/a")
        );
    }
}
