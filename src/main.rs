fn main() -> std::process::ExitCode {
    agi_mcp::run()
}
