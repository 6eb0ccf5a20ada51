//! The one effect that every emitter runs. Its properties are the fields of a [`super::Puff`].

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hanabi::{AlphaMode, BoxedModifier, ExprError, ModifierContext, ShaderWriter, prelude::*};

const PARTICLES_PER_EMITTER: u32 = 16_384;
const GOLD: Vec3 = Vec3::new(1.0, 0.58, 0.2);
/// The mean of a glint over its cycle, which is what a steady speck shines with.
const MEAN_GLINT: f32 = 5.0 / 16.0;

/// Seeds a speck's random numbers from its place in the order of births, and from a salt.
///
/// The crate's own seed depends on the number of frames drawn so far, and on which slot the GPU's
/// threads happen to give the speck. With that, no picture would come out the same twice.
#[derive(Clone, Copy, Reflect)]
struct SeedByBirth(ExprHandle);

impl Modifier for SeedByBirth {
    fn context(&self) -> ModifierContext {
        ModifierContext::Init
    }

    fn attributes(&self) -> &[Attribute] {
        &[]
    }

    fn boxed_clone(&self) -> BoxedModifier {
        Box::new(*self)
    }

    fn apply(&self, module: &mut Module, writer: &mut ShaderWriter) -> Result<(), ExprError> {
        let salt = writer.eval(module, self.0)?;
        writer.main_code += &format!("seed = pcg_hash(particle_counter ^ pcg_hash({salt}));\n");
        Ok(())
    }
}

pub fn specks() -> EffectAsset {
    let writer = ExprWriter::new();
    let vector = |name| writer.prop(writer.add_property(name, Vec3::ZERO.into()));
    let number = |name| writer.prop(writer.add_property(name, 1f32.into()));
    let (origin, sweep, colour, half_arena) =
        (vector("origin"), vector("sweep"), vector("colour"), vector("half_arena"));
    let (speed, drag, delay, longest) =
        (number("speed"), number("drag"), number("delay"), number("life"));
    let (gravity, scale, size, epoch) =
        (number("gravity"), number("scale"), number("size"), number("epoch"));
    let steady = number("steady");
    let seed = SeedByBirth(writer.prop(writer.add_property("salt", 0u32.into())).expr());
    let lit = |value: f32| writer.lit(value);
    let between = |low: f32, high: f32| lit(low).uniform(lit(high));
    let direction = || {
        let angle = between(0.0, TAU);
        angle.clone().cos().vec3(angle.sin(), lit(0.0))
    };
    let (age, life) = (writer.attr(Attribute::AGE), writer.attr(Attribute::LIFETIME));
    let (tint, twinkle, birth_epoch) = (Attribute::F32X3_0, Attribute::F32_0, Attribute::F32_1);

    let unseen = lit(0.0) - age.clone();
    let coasting = (lit(1.0) - (drag.clone() * age.clone()).exp()) / drag.clone();
    let depth = between(0.0, 1.0);
    let flown =
        direction() * ((lit(1.0) - depth.clone() * depth).sqrt() * speed * coasting.clone());
    let fallen = writer.lit(Vec3::NEG_Y) * (gravity.clone() * (unseen - coasting) / drag);
    let lot = between(0.0, 1.0);
    let births = [
        (Attribute::AGE, lit(0.0) - delay * lot.clone() * lot.sqrt()),
        (Attribute::LIFETIME, between(0.3, 1.0) * longest),
        (Attribute::POSITION, origin + sweep * between(0.0, 1.0) + flown + fallen),
        (Attribute::VELOCITY, direction() * (between(0.0, 0.45) * scale)),
        (tint, colour.mix(writer.lit(GOLD), between(0.0, 1.0))),
        (twinkle, between(14.0, 34.0)),
        (birth_epoch, epoch.clone()),
    ];

    let left = (lit(1.0) - age.clone() / life.clone()).saturate();
    let wave =
        lit(0.5) + lit(0.5) * (age.clone() * writer.attr(twinkle) + life.clone() * lit(99.0)).sin();
    let glint = (wave.clone() * wave.clone() * wave).mix(lit(MEAN_GLINT), steady);
    let brightness = left * (lit(0.15) + lit(1.3) * glint);
    let same_epoch = lit(1.0) - (writer.attr(birth_epoch) - epoch).abs().min(lit(1.0));
    let visible = age.step(lit(0.0)) * same_epoch;
    let updates = [
        (Attribute::HDR_COLOR, writer.attr(tint).vec4_xyz_w(brightness)),
        (Attribute::SIZE, size * visible),
    ];

    let set = |(attribute, value): (Attribute, WriterExpr)| {
        SetAttributeModifier::new(attribute, value.expr())
    };
    let (births, updates) = (births.map(set), updates.map(set));
    let fall = AccelModifier::new((writer.lit(Vec3::NEG_Y * 0.3) * gravity).expr());
    let slow = LinearDragModifier::new(lit(2.0).expr());
    let confine = KillAabbModifier::new(writer.lit(Vec3::ZERO).expr(), half_arena.expr());
    let mut module = writer.finish();
    let round = RoundModifier::ellipse(&mut module);

    let spawner = SpawnerSettings::once(0.0.into()).with_emit_on_start(false);
    let effect = EffectAsset::new(PARTICLES_PER_EMITTER, spawner, module)
        .with_name("specks")
        .with_alpha_mode(AlphaMode::Add)
        .init(seed);
    let effect = births.into_iter().fold(effect, EffectAsset::init);
    updates
        .into_iter()
        .fold(effect, EffectAsset::update)
        .update(fall)
        .update(slow)
        .update(confine)
        .render(round)
}
