//! The `objc-conform` command.

fn main() -> std::process::ExitCode {
    objc_conform::cli::main()
}
