//! The `emberpond` command.

fn main() -> std::process::ExitCode {
    emberpond::cli::run()
}
