// Parsing allocates heavily, in C too; on Linux this takes over `malloc` as well.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    promptlint::main()
}
