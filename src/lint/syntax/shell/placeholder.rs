//! Hides `<pr number>` and `{{args}}` from the shell parser, behind filler of the same length.

use crate::lint::name::hole;
use crate::text;

pub fn mask(shell: &str) -> String {
    let mut masked = shell.to_owned();
    let mut masked_to = 0;
    for (at, _) in shell.match_indices(['<', '{', '[', '%']) {
        if at < masked_to {
            continue;
        }
        let (before, rest) = shell.split_at(at);
        if let Some(length) =
            hole::length(rest).filter(|&length| is_placeholder(before, &rest[..length]))
        {
            let start = at - usize::from(before.ends_with('$'));
            masked_to = at + length;
            // Neither an identifier, which would extend a `$variable` before it, nor syntax.
            text::fill(&mut masked, start..masked_to, '%');
        }
    }
    masked
}

fn is_placeholder(before: &str, candidate: &str) -> bool {
    let inner = candidate.get(1..candidate.len() - 1).unwrap_or_default();
    match candidate.as_bytes()[0] {
        // Not `<<EOF >out`, `<in >out` or `<in 2>err`.
        b'<' => {
            !before.ends_with('<')
                && !inner.ends_with(' ')
                && !inner.ends_with(" 2")
                && !inner.contains([';', '&'])
        }
        b'{' if inner.starts_with('{') => true,
        b'{' => {
            !before.ends_with('$')
                && !inner.is_empty()
                && !inner.starts_with(' ')
                && !inner.contains([';', '"', '\''])
        }
        // Not the end of a string and of a test, as in `[[ $a = "[b" ]]`.
        b'[' if inner.matches('"').count() % 2 == 1 => false,
        b'[' => !before.ends_with(text::words::is_identifier_char) || before.ends_with('_'),
        _ => candidate.starts_with("%("),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_go_and_redirects_stay() {
        assert_eq!(
            mask("gh pr view <pr n> {{x}} > a"),
            "gh pr view %%%%%% %%%%% > a"
        );
        for shell in [
            "sort <in >out",
            "sort <in 2>err",
            "cat <<EOF >out",
            "{ a; } > ${b}",
        ] {
            assert_eq!(mask(shell), shell);
        }
    }
}
