//! The `life` program.

fn main() -> std::process::ExitCode {
    lifescript::main()
}
