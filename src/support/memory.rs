//! Measuring the process's memory, and keeping it small.

/// Hands freed pages back to the system. glibc keeps an arena for each thread that has loaded something, and would
/// otherwise hold on to several levels' worth.
pub fn release_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it has no preconditions, and touches only memory that is free.
    unsafe {
        libc::malloc_trim(0);
    }
}

/// Keeps large blocks out of glibc's arenas. By default it moves them in once one has been freed, and over many
/// reloads the arenas then fragment and grow.
pub fn keep_large_blocks_apart() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it has no preconditions, and affects only later allocations.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}

/// The resident size of the process. Only Linux reports it.
pub fn resident_bytes() -> Option<u64> {
    status_bytes("VmRSS:")
}

/// The largest resident size so far. Only Linux reports it.
pub fn peak_bytes() -> Option<u64> {
    status_bytes("VmHWM:")
}

fn status_bytes(label: &str) -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: u64 = status.split(label).nth(1)?.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024)
}
