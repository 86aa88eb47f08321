//! The parts of a path. Nothing here touches a disk.

use std::path::Path;

/// The folder that holds `file`, also for a bare file name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Ignores letter case, which varies in copies from a CD or from Windows.
pub fn have_one_name(a: &Path, b: &Path) -> bool {
    name_of(a).to_lowercase() == name_of(b).to_lowercase()
}
