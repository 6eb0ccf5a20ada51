//! Widgets for an entity's components, made by reflection: a new component needs no code here.

use bevy::{prelude::*, reflect::TypeRegistration};
use bevy_egui::egui;
use bevy_inspector_egui::reflect_inspector::{Context, InspectorUi};

use crate::{
    sim::{
        actions::{Action, Actions},
        edits::Edit,
        ids::Id,
    },
    ui::typing::{Ending, Typing},
};

/// A component as it has been typed so far. On the way to 500 a body must not visit 5.
#[derive(Resource)]
struct Draft(Id, Box<dyn Reflect>);

/// Turns the draft into an edit once its field is left.
pub fn settle_draft(world: &mut World) {
    if let Some(ending) = world.resource::<Typing>().ending
        && let Some(Draft(id, value)) = world.remove_resource()
        && ending == Ending::Entered
    {
        let edit = Edit::new(id, &*value, &world.resource::<AppTypeRegistry>().read());
        world.resource_mut::<Actions>().extend(edit.map(Action::Edit));
    }
}

pub fn show(ui: &mut egui::Ui, world: &mut World, id: Id, entity: Entity) {
    let registry = world.resource::<AppTypeRegistry>().read();
    let entity = world.entity(entity);
    let (typing, mut edits, mut drafted) = (world.resource::<Typing>(), Vec::new(), None);
    let draft = world.get_resource::<Draft>().filter(|draft| draft.0 == id).map(|draft| &*draft.1);

    if let Some(name) = entity.get::<Name>() {
        // The text being typed is kept here, because an edit only lands at the next tick.
        let field = egui::Id::new(("name", id));
        let store = field.with("typed");
        let typed = ui.memory(|memory| {
            memory.has_focus(field).then(|| memory.data.get_temp(store)).flatten()
        });
        let mut text = typed.unwrap_or_else(|| name.to_string());
        if ui
            .add(
                egui::TextEdit::singleline(&mut text).id(field).char_limit(60).desired_width(250.0),
            )
            .changed()
        {
            edits.extend(Edit::new(id, &Name::new(text.clone()), &registry));
        }
        crate::ui::fonts::cover(ui.ctx(), &text);
        ui.data_mut(|data| data.insert_temp(store, text));
    }

    let mut components: Vec<_> = (entity.archetype().components().iter())
        .filter_map(|&component| registry.get(world.components().get_info(component)?.type_id()?))
        .filter(|entry| {
            entry.contains::<ReflectDeserialize>()
                && entry.type_id() != std::any::TypeId::of::<Name>()
        })
        .filter_map(|entry| {
            let value = entry.data::<ReflectComponent>()?.reflect(entity)?;
            let draft = draft.filter(|draft| draft.as_any().type_id() == entry.type_id());
            Some((entry, draft.unwrap_or(value).reflect_clone().ok()?))
        })
        .collect();
    // Lone values come first, and what comes and goes is then unlikely to move them.
    components.sort_by_key(|(entry, _)| {
        (entry.type_info().as_struct().is_ok(), entry.type_info().type_path())
    });

    for (entry, mut value) in components {
        ui.separator();
        heading(ui, entry);
        let mut context = Context::default();
        let mut widgets = InspectorUi::new_no_short_circuit(&registry, &mut context);
        let key = egui::Id::new((id, entry.type_id()));
        let changed = ui.push_id(key, |ui| {
            widgets.ui_for_reflect_with_options(value.as_partial_reflect_mut(), ui, key, &())
        });
        if changed.inner && typing.is_under_way() {
            drafted = Some(Draft(id, value));
        } else if changed.inner && typing.ending != Some(Ending::Abandoned) {
            edits.extend(Edit::new(id, &*value, &registry));
        }
    }
    drop(registry);
    if let Some(draft) = drafted {
        world.insert_resource(draft);
    }
    world.resource_mut::<Actions>().extend(edits.into_iter().map(Action::Edit));
}

fn heading(ui: &mut egui::Ui, entry: &TypeRegistration) {
    let info = entry.type_info();
    ui.strong(info.type_path_table().short_path())
        .on_hover_text(info.docs().unwrap_or_default().trim());
}
