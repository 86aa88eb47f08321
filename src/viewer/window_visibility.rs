//! Whether anybody could see the window.

use winit::window::Window;

pub struct WindowVisibility {
    pub is_occluded: bool,
    map_state: Option<x11::MapState>,
}

impl WindowVisibility {
    pub fn of(window: &Window) -> Self {
        Self { is_occluded: false, map_state: x11::MapState::of(window) }
    }

    pub fn is_on_screen(&self, window: &Window) -> bool {
        let size = window.inner_size();
        let is_unmapped = self.map_state.as_ref().is_some_and(x11::MapState::is_unmapped);
        size.width > 0 && size.height > 0 && !self.is_occluded && window.is_minimized() != Some(true) && !is_unmapped
    }
}

/// winit does not report that an X11 window was unmapped, as it is on another workspace.
#[cfg(all(unix, not(target_os = "macos")))]
mod x11 {
    use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
    use x11rb::protocol::xproto::{self, ConnectionExt};

    pub struct MapState {
        connection: x11rb::rust_connection::RustConnection,
        window: xproto::Window,
    }

    impl MapState {
        pub fn of(window: &super::Window) -> Option<Self> {
            let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
            Some(Self { connection: x11rb::connect(None).ok()?.0, window: handle.window as xproto::Window })
        }

        pub fn is_unmapped(&self) -> bool {
            let attributes =
                self.connection.get_window_attributes(self.window).ok().and_then(|cookie| cookie.reply().ok());
            attributes.is_some_and(|attributes| attributes.map_state != xproto::MapState::VIEWABLE)
        }
    }
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
mod x11 {
    pub enum MapState {}

    impl MapState {
        pub fn of(_: &super::Window) -> Option<Self> {
            None
        }

        pub fn is_unmapped(&self) -> bool {
            match *self {}
        }
    }
}
