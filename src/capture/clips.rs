//! Films a studio's world as a GIF, or as an MP4 through `ffmpeg`.

use std::{
    error::Error,
    io::{ErrorKind, Write},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc::{Receiver, sync_channel},
    thread,
};

use image::RgbImage;

use super::Studio;
use crate::{failure::Failure, files::Draft, physics::TICK_RATE};

/// From 1 to 30: how much care the choice of a GIF frame's 256 colours gives up for speed.
const HASTE: i32 = 8;

/// A pixel of a GIF is left as it is until it is out by more levels than this.
const UNSEEN: u8 = 3;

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

/// Each frame holds only the pixels that have visibly changed, which makes the file far smaller.
fn write_gif(frames: Receiver<RgbImage>, rate: u32, draft: &mut Draft) -> Outcome {
    let Ok(mut shown) = frames.recv() else { return Ok(()) };
    let (width, height) = (shown.width().try_into()?, shown.height().try_into()?);
    let mut encoder = gif::Encoder::new(draft.writer(), width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut write = |frame| {
        encoder.write_frame(&gif::Frame {
            delay: (100 / rate) as u16,
            dispose: gif::DisposalMethod::Keep,
            ..frame
        })
    };
    write(gif::Frame::from_rgb_speed(width, height, &shown, HASTE))?;
    for picture in frames {
        let changes = picture.pixels().zip(shown.pixels_mut()).flat_map(|(&new, old)| {
            if new.0.iter().zip(old.0).all(|(new, old)| new.abs_diff(old) <= UNSEEN) {
                return [0; 4];
            }
            *old = new;
            [new[0], new[1], new[2], u8::MAX]
        });
        write(gif::Frame::from_rgba_speed(width, height, &mut Vec::from_iter(changes), HASTE))?;
    }
    Ok(())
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
