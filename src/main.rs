fn main() -> std::process::ExitCode {
    bonk8::main()
}
