//! Ends the program on Ctrl+C, a hang-up or SIGTERM, and leaves no half-written file.

use crate::support::staged;

/// What shells report for a program that Ctrl+C ended.
const INTERRUPTED: i32 = 130;

fn set_handler() {
    // This fails only if the calling program has a handler of its own, which then stands.
    let _ = ctrlc::set_handler(|| staged::abandon_all(exit_at_once));
}

/// Installs the handler. A signal that was ignored stays ignored, since `nohup` and a shell's background jobs rely on
/// that.
#[cfg(unix)]
pub fn listen() {
    let is_ignored = |&signal: &libc::c_int| {
        // SAFETY: all zeros are a valid action, and without a new one the call only reads the present one.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    };
    let ignored: Vec<libc::c_int> =
        [libc::SIGHUP, libc::SIGINT, libc::SIGTERM].into_iter().filter(is_ignored).collect();
    set_handler();
    for signal in ignored {
        // SAFETY: ignoring a signal runs no code.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
}

#[cfg(not(unix))]
pub fn listen() {
    set_handler();
}

/// An ordinary exit would tear down the graphics driver while other threads still draw with it.
#[cfg(unix)]
fn exit_at_once() -> ! {
    // SAFETY: it has no preconditions.
    unsafe { libc::_exit(INTERRUPTED) }
}

/// Windows stops the other threads before it unloads the driver, so an ordinary exit is safe.
#[cfg(not(unix))]
fn exit_at_once() -> ! {
    std::process::exit(INTERRUPTED)
}
