//! Gives each widget the range and unit that its field declares.

use std::any::TypeId;

use bevy::{
    math::DVec2,
    prelude::*,
    reflect::{TypeData, TypeInfo},
};
use bevy_inspector_egui::inspector_options::{
    InspectorOptions, ReflectInspectorOptions, Target, std_options::NumberOptions,
};

use crate::sim::limits::Limit;

/// How far a value moves for each point that it is dragged, at the most.
const DRAG_SPEED: f64 = 0.02;

fn options<T: Clone + Default + Send + Sync + 'static>(
    limit: &Limit,
    convert: fn(f64) -> T,
    speed: f64,
) -> Box<dyn TypeData> {
    let mut options =
        NumberOptions::between(convert(limit.least), convert(limit.most)).with_speed(speed as f32);
    options.suffix = limit.unit.into();
    Box::new(options)
}

pub fn declare(registry: Res<AppTypeRegistry>) {
    for entry in registry.write().iter_mut() {
        let fields: Vec<(TypeId, Option<&Limit>)> = match entry.type_info() {
            TypeInfo::Struct(info) => {
                info.iter().map(|field| (field.type_id(), field.get_attribute())).collect()
            }
            TypeInfo::TupleStruct(info) => {
                info.iter().map(|field| (field.type_id(), field.get_attribute())).collect()
            }
            _ => continue,
        };
        let mut declared = InspectorOptions::new();
        for (place, (kind, limit)) in fields.into_iter().enumerate() {
            let Some(limit) = limit else { continue };
            let speed = DRAG_SPEED.min((limit.most - limit.least) / 200.0);
            declared.insert_boxed(
                Target::Field(place),
                match kind {
                    _ if kind == TypeId::of::<f32>() => options(limit, |value| value as f32, speed),
                    _ if kind == TypeId::of::<u64>() => options(limit, |value| value as u64, 500.0),
                    _ if kind == TypeId::of::<DVec2>() => options(limit, DVec2::splat, speed),
                    _ => options(limit, |value| value, speed),
                },
            );
        }
        if declared.iter().next().is_some() {
            entry.insert(ReflectInspectorOptions(declared));
        }
    }
}
