//! Screenshots, films and maps that are made from the window.
