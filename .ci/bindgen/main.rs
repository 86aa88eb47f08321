//! Makes a compiled program into a module that a page can import: `bindgen PROGRAM.wasm FOLDER`.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, program, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        bail!("usage: bindgen PROGRAM.wasm FOLDER");
    };
    // The names go here and not by `strip`, which would also take the section that says what the program may use.
    let mut bindgen = Bindgen::new();
    bindgen.remove_name_section(true).remove_producers_section(true);
    bindgen.input_path(program).web(true)?.omit_default_module_path(false).generate(folder)
}
