//! Rebuilds when a file is added to or changed in a folder that the binary carries.

fn main() {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=shaders");
}
