//! Times frames, each beside its baseline.
//!
//! `cargo bench --bench frames [-- field | pond | sparks | inspector]`. The first two open real windows, so with
//! no desktop put `xvfb-run -a -s "-screen 0 1280x720x24"` in front.

mod inspector;
#[path = "../common/parts.rs"]
mod parts;
mod sparks;
mod windows;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    if parts::words() == [windows::BARE] {
        windows::open_bare();
        return Ok(());
    }
    println!("| frame | ms | ratio |\n| --- | --- | --- |");
    let parts: [(&str, fn() -> Result<()>); 4] = [
        ("field", windows::field),
        ("pond", windows::pond),
        ("sparks", sparks::sparks),
        ("inspector", inspector::inspector),
    ];
    parts::chosen(parts).try_for_each(|run| run())
}

fn row(frame: &str, ms: f64, ratio: &str) {
    println!("| {frame} | {ms:.2} | {ratio} |");
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_unstable_by(f64::total_cmp);
    times[times.len() / 2]
}
