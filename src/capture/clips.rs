//! Films a studio's world as a GIF, or as an MP4 through `ffmpeg`.

use std::{
    error::Error,
    io::{ErrorKind, Write},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc::{Receiver, sync_channel},
    thread,
};

use image::{
    Delay, DynamicImage, Frame, RgbImage,
    codecs::gif::{GifEncoder, Repeat},
};

use super::Studio;
use crate::{failure::Failure, files::Draft, physics::TICK_RATE};

/// From 1 to 30: how much care the choice of a GIF frame's 256 colours gives up for speed.
const HASTE: i32 = 8;

type Outcome = Result<(), Box<dyn Error + Send + Sync>>;

/// A kind of clip.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// 20 frames a second.
    Gif,
    /// H.264 at 30 frames a second.
    Mp4,
}

impl Format {
    /// Ticks from one frame to the next.
    pub fn stride(self) -> u64 {
        match self {
            Self::Gif => 3,
            Self::Mp4 => 2,
        }
    }
}

impl Studio {
    /// Films the next `ticks` ticks to `output`, and tells `progress` of each that is done.
    pub fn film(
        &mut self,
        ticks: u64,
        format: Format,
        output: &Path,
        progress: impl Fn(u64),
    ) -> Result<(), Failure> {
        let mut draft = Draft::new(output).map_err(|error| Failure::write(output, error))?;
        let rate = (TICK_RATE as u64 / format.stride()) as u32;
        let (sender, frames) = sync_channel(4);
        thread::scope(|scope| {
            let draft = &mut draft;
            let encoder = scope.spawn(move || match format {
                Format::Gif => write_gif(frames, rate, draft),
                Format::Mp4 => write_mp4(frames, rate, draft),
            });
            // The first step takes up the slack, so that the last frame is of the last tick.
            let steps = std::iter::repeat_n(format.stride(), (ticks / format.stride()) as usize);
            for step in [ticks % format.stride()].into_iter().chain(steps) {
                if sender.send(self.shoot(step)?).is_err() {
                    break;
                }
                progress(step);
            }
            drop(sender);
            encoder
                .join()
                .expect("the encoder does not panic")
                .map_err(|error| Failure::write(output, error))
        })?;
        draft.finish().map_err(|error| Failure::write(output, error))
    }
}

fn write_gif(frames: Receiver<RgbImage>, rate: u32, draft: &mut Draft) -> Outcome {
    let mut encoder = GifEncoder::new_with_speed(draft.writer(), HASTE);
    encoder.set_repeat(Repeat::Infinite)?;
    let frame = |picture| {
        Frame::from_parts(
            DynamicImage::ImageRgb8(picture).into_rgba8(),
            0,
            0,
            Delay::from_numer_denom_ms(1000, rate),
        )
    };
    Ok(encoder.encode_frames(frames.into_iter().map(frame))?)
}

fn write_mp4(frames: Receiver<RgbImage>, rate: u32, draft: &mut Draft) -> Outcome {
    let Ok(first) = frames.recv() else { return Ok(()) };
    let input = format!(
        "-v error -f rawvideo -pix_fmt rgb24 -s {}x{} -r {rate} -i -",
        first.width(),
        first.height()
    );
    // H.264 needs even sides.
    let output =
        "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -crf 18 -movflags +faststart -f mp4 -y";
    let mut command = Command::new("ffmpeg");
    command
        .args(input.split(' ').chain(output.split(' ')))
        .arg(std::path::absolute(draft.temporary_path())?);
    let mut ffmpeg = command.stdin(Stdio::piped()).spawn().map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            "an MP4 needs ffmpeg, which was not found. Install it, or write a .gif".into()
        }
        _ => format!("ffmpeg did not start: {error}"),
    })?;
    let mut pipe = ffmpeg.stdin.take().ok_or("ffmpeg has no input")?;
    let fed = [first].into_iter().chain(frames).try_for_each(|frame| pipe.write_all(&frame));
    drop(pipe);
    if !ffmpeg.wait()?.success() {
        return Err("ffmpeg failed".into());
    }
    Ok(fed?)
}
