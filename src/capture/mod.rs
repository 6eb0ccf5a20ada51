//! Pictures and clips, made with no window.

mod clips;
mod studio;

pub use clips::Format;
pub use studio::Studio;
