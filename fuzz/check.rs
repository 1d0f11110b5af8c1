#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let name = ["a.toml", "a.json"]
        .get(text.len() % 8)
        .unwrap_or(&"AGENTS.md");
    promptlint::properties::check(name, text, text.len() % 3 > 0);
});
