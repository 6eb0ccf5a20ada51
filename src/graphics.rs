//! Starts Bevy's renderer, and explains in plain words when it cannot start.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::{
    app::PluginGroupBuilder,
    log::{Level, LogPlugin},
    prelude::*,
    render::RenderPlugin,
};

const NO_ADAPTER: &str = "no graphics adapter was found. Install a driver for your graphics card; \
    on Linux, Mesa's software Vulkan driver also works (mesa-vulkan-drivers on Debian and Fedora, \
    vulkan-swrast on Arch). `emberpond sim` needs none";

const NO_DISPLAY: &str = "no display was found to open a window on. Run this from a desktop, or use \
    `emberpond render` or `emberpond sim`, which need no window";

/// Bevy's plugins, set up for both the window and `render`.
pub fn plugins(window: WindowPlugin) -> PluginGroupBuilder {
    let plugins = DefaultPlugins
        .set(window)
        .set(LogPlugin { level: Level::ERROR, filter: "wgpu_hal=off".into(), ..default() })
        .set(AssetPlugin {
            // Only a development build that Cargo runs has the shaders' files to watch.
            watch_for_changes_override: Some(
                cfg!(debug_assertions) && std::env::var_os("CARGO_MANIFEST_DIR").is_some(),
            ),
            ..default()
        })
        // A frame is then never drawn with a layer missing.
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() });
    // The logger and the panic hook belong to the process, which may make several apps.
    static STARTED: AtomicBool = AtomicBool::new(false);
    if STARTED.swap(true, Ordering::Relaxed) {
        return plugins.disable::<LogPlugin>();
    }
    explain_failures_to_start();
    plugins
}

/// Bevy reports both of these by panicking, and offers no way to ask beforehand.
fn explain_failures_to_start() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let explanation = match panic.payload_as_str() {
            Some(text) if text.starts_with("Unable to find a GPU") => NO_ADAPTER,
            Some(text) if text.contains("FailedToCreateSurfaceForAnyBackend") => NO_ADAPTER,
            Some(text) if text.starts_with("Failed to build event loop") => NO_DISPLAY,
            _ => return usual(panic),
        };
        eprintln!("emberpond: {explanation}");
        std::process::exit(1);
    }));
}
