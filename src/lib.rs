//! Emberpond: glowing cells, fireworks and exact impacts, on Bevy.
//!
//! Data flows one way. [`ui`] and [`scene`] send actions to [`sim`], which uses [`physics`];
//! [`view`], [`audio`], [`capture`], [`ui`] and [`cli`] read what comes out.

pub mod audio;
pub mod capture;
pub mod cli;
pub mod failure;
mod files;
mod graphics;
pub mod physics;
pub mod scene;
pub mod sim;
mod spelling;
pub mod ui;
pub mod view;
