fn main() -> std::process::ExitCode {
    gunkview::run()
}
