//! Carries `shaders/` inside the binary. A development build also watches the files.

use std::path::Path;

use bevy::{asset::io::embedded::EmbeddedAssetRegistry, prelude::*};
use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// Keeps every shader loaded, including those that are only imported.
#[derive(Resource)]
struct Loaded(Vec<Handle<Shader>>);

/// Whether every one of our shaders has loaded.
pub fn are_loaded(world: &World) -> bool {
    world
        .resource::<Loaded>()
        .0
        .iter()
        .all(|shader| world.resource::<Assets<Shader>>().contains(shader))
}

pub fn plugin(app: &mut App) {
    let registry = app.world().resource::<EmbeddedAssetRegistry>();
    let server = app.world().resource::<AssetServer>();
    let handles = FILES.files().map(|file| {
        let path = Path::new("shaders").join(file.path());
        registry.insert_asset(path.clone(), &path, file.contents());
        server.load(format!("embedded://shaders/{}", file.path().display()))
    });
    let loaded = Loaded(handles.collect());
    app.insert_resource(loaded);
}
