// The Windows zip has the program twice: with this for a double click, and without it as gunkview.com for terminals.
#![cfg_attr(feature = "no-console", windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    // Mesa's device selection probes Wayland, which prints "error:" lines wherever there is no desktop.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    gunkview::run()
}
