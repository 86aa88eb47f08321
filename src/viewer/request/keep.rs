//! Requests about the open level's edits as a whole. They need no Edit mode.

use std::path::PathBuf;

use crate::export::SaveMod;

#[derive(Clone, Debug, PartialEq)]
pub enum KeepRequest {
    SaveMod(SaveMod),
    SaveFile(PathBuf),
    OpenFile(PathBuf),
    /// Discards one of the edits that no longer apply, or all of them.
    DiscardSetAside(Option<usize>),
    DiscardAll,
    /// Takes back the last discarding.
    BringBack,
    /// These three are for another kept set of edits.
    SwitchTo(PathBuf),
    Merge(PathBuf),
    DiscardOther(PathBuf),
}
