//! The built-in level as it is shipped: its game files in a zip, so that no start waits for the light to be baked.

use std::io::Cursor;

use anyhow::{Context, Result};

use crate::files::Files;
use crate::support::system;

pub fn files() -> Result<Files> {
    let zip = system::built_in_zip().context("cannot fetch the built-in level")?;
    Files::in_zip(Cursor::new(zip)).context("the built-in level")
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// Other systems round sines differently, and so bake other bytes.
    #[test]
    #[cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), ignore = "it is baked on x86-64 Linux")]
    fn it_is_what_the_recipes_give() {
        let fresh = crate::demo::bake_files().unwrap().named();
        if let Some(path) = std::env::var_os("BAKE_INTO") {
            let mut zip = zip::ZipWriter::new(std::fs::File::create(path).unwrap());
            for (name, bytes) in &fresh {
                zip.start_file(name.display(), zip::write::SimpleFileOptions::DEFAULT.compression_level(Some(9)))
                    .unwrap();
                zip.write_all(bytes).unwrap();
            }
            zip.finish().unwrap();
            return;
        }
        let shipped = files().unwrap();
        assert_eq!(shipped.under("".as_ref(), 4).len(), fresh.len());
        for (name, bytes) in fresh {
            assert!(shipped.read(&name).unwrap() == *bytes, "{} is out of date; run scripts/bake", name.display());
        }
    }
}
