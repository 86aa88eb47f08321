//! Makes a compiled program into a module that a page can import: `bindgen PROGRAM.wasm FOLDER`.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, program, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        bail!("usage: bindgen PROGRAM.wasm FOLDER");
    };
    Bindgen::new().input_path(program).web(true)?.omit_default_module_path(false).generate(folder)
}
