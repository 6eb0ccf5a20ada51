//! The far part of the field, by multilevel summation (Hardy, "Multilevel Summation for the Fast
//! Evaluation of Forces for the Simulation of Biomolecules", 2006).
//!
//! Softening a kernel inside a distance `a` leaves it smooth enough to sample every `a / 3`. The
//! difference between softening at `a` and at `2a` is zero beyond `2a`, so it touches only a few
//! nodes. The far field is the sum of such bands, each on a grid twice as coarse as the last, with
//! bodies merged as the grids coarsen. The cost is linear in bodies plus pixels.
//!
//! All lengths here are pixels.

use bevy::prelude::*;

/// A kernel is softened at no less than this many radii.
const REACH: f32 = 3.0;
/// Nodes across the distance at which a grid's kernel is softened.
const NODES: f32 = 3.0;
/// The spacing of the finest grid stays in this range.
const SPACING: std::ops::RangeInclusive<f32> = 2.0..=16.0;
/// Nodes across a band's whole width, rounded up to suit vector instructions.
const STAMP: usize = 12;

/// The far field on the finest grid. Node (0, 0) is at the top left corner of the canvas.
#[derive(Resource, Default)]
pub struct FarField {
    pub grid: Grid,
}

#[derive(Default)]
pub struct Grid {
    pub spacing: f32,
    pub size: UVec2,
    /// Row by row, each with [`STAMP`] spare values at its end.
    values: Vec<f32>,
}

/// A body, or several merged: its place and its radius to the kernel's power.
#[derive(Clone, Copy)]
struct Source {
    centre: Vec2,
    strength: f32,
}

impl FarField {
    /// How far the near part of a body of this radius must reach.
    pub fn near_reach(&self, radius: f32) -> f32 {
        NODES * self.grid.spacing * 2f32.powi(self.first_level(radius) as i32)
    }

    fn first_level(&self, radius: f32) -> usize {
        let excess = REACH * radius / (NODES * self.grid.spacing);
        (excess.ceil() as u64).next_power_of_two().ilog2() as usize
    }

    /// Sums the far parts of `bodies`, each a centre and a radius, over a canvas.
    pub fn sum(
        &mut self,
        bodies: impl Iterator<Item = (Vec2, f32)> + Clone,
        canvas: Vec2,
        sharp: bool,
    ) {
        let mut radii: Vec<_> =
            bodies.clone().step_by(1 + bodies.size_hint().0 / 256).map(|body| body.1).collect();
        radii.sort_unstable_by(f32::total_cmp);
        let typical = radii.get(radii.len() * 2 / 3).copied().unwrap_or(f32::MAX);
        self.grid.spacing =
            (1.001 * REACH * typical / NODES).clamp(*SPACING.start(), *SPACING.end());

        let levels = self.first_level(canvas.max_element() / 4.0) + 1;
        let mut entering = vec![Vec::new(); levels];
        for (centre, radius) in bodies {
            let level = self.first_level(radius);
            entering.resize(entering.len().max(level + 1), Vec::new());
            // In units of its first grid, which keeps the fourth power of any radius in range.
            let radius = radius / (self.grid.spacing * 2f32.powi(level as i32));
            entering[level]
                .push(Source { centre, strength: radius.powi(if sharp { 4 } else { 2 }) });
        }

        let top = entering.len() - 1;
        let mut sources = Vec::new();
        let mut grids = Vec::new();
        for (level, fresh) in entering.into_iter().enumerate() {
            let mut grid = Grid::new(self.grid.spacing * 2f32.powi(level as i32), canvas);
            sources = grid.merge(&sources, if sharp { 1.0 / 16.0 } else { 1.0 / 4.0 });
            sources.extend(fresh);
            match (level == top, sharp) {
                (true, _) => grid.add_tails(&sources, sharp),
                (false, true) => sources.iter().for_each(|&source| grid.add_band::<true>(source)),
                (false, false) => sources.iter().for_each(|&source| grid.add_band::<false>(source)),
            }
            grids.push(grid);
        }
        let summed = grids.into_iter().rev().reduce(|coarse, mut fine| {
            fine.add_coarser(&coarse);
            fine
        });
        self.grid = summed.unwrap_or_default();
    }
}

/// A unit kernel at a `squared` distance, flattened inside `reach` to the tangent in that square.
#[inline(always)]
fn softened(squared: f32, reach: f32, sharp: bool) -> f32 {
    let edge = reach * reach;
    let outside = if squared > edge { squared } else { edge }.recip();
    let inside = 1.0 - squared * outside;
    if sharp { outside * outside * (1.0 + 2.0 * inside) } else { outside * (1.0 + inside) }
}

impl Grid {
    fn new(spacing: f32, canvas: Vec2) -> Self {
        let size = (canvas / spacing).as_uvec2() + 2;
        Self { spacing, size, values: vec![0.0; (size.x as usize + STAMP) * size.y as usize] }
    }

    fn stride(&self) -> usize {
        self.size.x as usize + STAMP
    }

    /// Each row of nodes.
    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks(self.stride()).map(|row| &row[..self.size.x as usize])
    }

    /// Merges the sources that share a square, and rescales them to this grid's units. Those too
    /// far outside to reach it stay as they are.
    fn merge(&self, sources: &[Source], rescale: f32) -> Vec<Source> {
        let squares = self.size.as_ivec2() + STAMP as i32;
        let mut places =
            vec![u32::MAX; if sources.is_empty() { 0 } else { squares.element_product() as usize }];
        let mut merged: Vec<Source> = Vec::with_capacity(sources.len());
        for source in sources {
            let source = Source { strength: source.strength * rescale, ..*source };
            let square = (source.centre / self.spacing + STAMP as f32 / 2.0).as_ivec2();
            if square.cmpge(IVec2::ONE).all() && square.cmplt(squares).all() {
                let place = &mut places[(square.y * squares.x + square.x) as usize];
                if let Some(other) = merged.get_mut(*place as usize) {
                    other.strength += source.strength;
                    other.centre = other.centre.lerp(
                        source.centre,
                        source.strength / other.strength.max(f32::MIN_POSITIVE),
                    );
                    continue;
                }
                *place = merged.len() as u32;
            }
            merged.push(source);
        }
        merged
    }

    fn add_band<const SHARP: bool>(&mut self, source: Source) {
        let centre = source.centre / self.spacing;
        let first = (centre - 2.0 * NODES + 1.0).max(Vec2::ZERO).as_uvec2();
        let end = (centre + 2.0 * NODES + 1.0).as_uvec2().min(self.size);
        if first.cmpge(end).any() {
            return;
        }
        let across: [f32; STAMP] =
            std::array::from_fn(|step| (first.x as f32 + step as f32 - centre.x).powi(2));
        let stride = self.stride();
        for y in first.y..end.y {
            let down = (y as f32 - centre.y).powi(2);
            let row = &mut self.values[y as usize * stride + first.x as usize..][..STAMP];
            for (value, across) in row.iter_mut().zip(across) {
                let squared = across + down;
                *value += source.strength
                    * (softened(squared, NODES, SHARP) - softened(squared, 2.0 * NODES, SHARP));
            }
        }
    }

    /// The coarsest grid takes all that is left of each kernel, however far away its body is.
    fn add_tails(&mut self, sources: &[Source], sharp: bool) {
        let (stride, per_pixel) = (self.stride(), self.spacing.recip());
        for (y, x) in itertools::iproduct!(0..self.size.y, 0..self.size.x) {
            let node = UVec2::new(x, y).as_vec2();
            let tail = |source: &Source| {
                source.strength
                    * softened(node.distance_squared(source.centre * per_pixel), NODES, sharp)
            };
            self.values[y as usize * stride + x as usize] = sources.iter().map(tail).sum();
        }
    }

    /// Adds a grid of twice the spacing, interpolated.
    fn add_coarser(&mut self, coarse: &Self) {
        let coarse_rows: Vec<_> = coarse.values.chunks(coarse.stride()).collect();
        let (stride, width) = (self.stride(), self.size.x as usize);
        let mut between = vec![0.0; coarse.stride()];
        for (y, row) in self.values.chunks_mut(stride).enumerate() {
            let (above, below) = (coarse_rows[y / 2], coarse_rows[y.div_ceil(2)]);
            itertools::izip!(&mut between, above, below)
                .for_each(|(value, a, b)| *value = 0.5 * (a + b));
            for ([even, odd], [left, right]) in
                row[..width + 1].as_chunks_mut().0.iter_mut().zip(between.array_windows())
            {
                *even += left;
                *odd += 0.5 * (left + right);
            }
        }
    }
}
