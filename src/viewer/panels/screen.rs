//! The sizes of window that get a layout of their own.

/// In a window narrower than this many points, the inspector goes below the open tab, to leave room for the picture.
const WIDE_FROM: f32 = 960.0;
/// A window that is smaller than this in either direction has no room for panels beside the picture.
const PHONE_BELOW: egui::Vec2 = egui::vec2(600.0, 416.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScreenSize {
    Wide,
    Narrow,
    Phone,
    PhoneOnItsSide,
}

/// The size that the layout is chosen for.
#[derive(Default)]
pub struct Screen {
    size: egui::Vec2,
}

impl Screen {
    /// A tablet's keyboard takes height from the window. Another layout would take the focus from the field that raised
    /// it, so the height is ignored while the user types.
    pub fn measure(&mut self, ui: &egui::Context) -> ScreenSize {
        let size = ui.content_rect().size();
        if size.x != self.size.x || !ui.text_edit_focused() {
            self.size = size;
        }
        ScreenSize::of(self.size)
    }
}

impl ScreenSize {
    fn of(size: egui::Vec2) -> Self {
        if size.x < PHONE_BELOW.x {
            Self::Phone
        } else if size.y < PHONE_BELOW.y {
            Self::PhoneOnItsSide
        } else if size.x < WIDE_FROM {
            Self::Narrow
        } else {
            Self::Wide
        }
    }

    pub fn is_phone(self) -> bool {
        matches!(self, Self::Phone | Self::PhoneOnItsSide)
    }
}
