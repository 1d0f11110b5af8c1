fn main() -> std::process::ExitCode {
    promptlint::main()
}
