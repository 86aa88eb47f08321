//! The files that the window keeps for itself, in a browser. Each is an item of the page's local storage.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use wasm_bindgen::prelude::*;

use super::browser::message_of;
use crate::support::paths::stem_of;
use crate::support::text::numbered;

#[wasm_bindgen(js_namespace = ["host", "storage"])]
extern "C" {
    #[wasm_bindgen(catch)]
    fn paths() -> Result<Vec<String>, JsValue>;
    #[wasm_bindgen(catch, js_name = read)]
    fn read_item(path: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch, js_name = write)]
    fn write_item(path: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = remove)]
    fn remove_item(path: &str) -> Result<(), JsValue>;
}

fn refusal(error: JsValue) -> anyhow::Error {
    anyhow!("the browser's storage refused: {}", message_of(&error))
}

pub fn list(folder: &Path) -> Vec<PathBuf> {
    paths().unwrap_or_default().into_iter().map(PathBuf::from).filter(|path| path.parent() == Some(folder)).collect()
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let text = read_item(&path.to_string_lossy()).map_err(refusal)?;
    Ok(text.context("it is gone from the browser's storage")?.into_bytes())
}

pub fn replace(path: &Path, text: &str) -> Result<()> {
    write_item(&path.to_string_lossy(), text).map_err(refusal)
}

/// Makes a file. While its name is taken, it gets a number.
pub fn create(path: &Path, text: &str) -> Result<PathBuf> {
    let taken = paths().map_err(refusal)?;
    let named = |stem| path.with_file_name(stem).with_extension(path.extension().unwrap_or_default());
    let is_free = |candidate: &PathBuf| taken.iter().all(|own| Path::new(own) != candidate);
    let free = numbered(&stem_of(path), '-').map(named).find(is_free).context("every name is taken")?;
    replace(&free, text)?;
    Ok(free)
}

pub fn remove(path: &Path) -> Result<()> {
    remove_item(&path.to_string_lossy()).map_err(refusal)
}
