#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let name = if text.len().is_multiple_of(8) {
        "a.toml"
    } else {
        "AGENTS.md"
    };
    if let Some(fixed) = promptlint::properties::fix(name, text).filter(|fixed| fixed != text) {
        promptlint::properties::fix(name, &fixed);
    }
});
