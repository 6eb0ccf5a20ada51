//! The shells of a world, by name: those in `assets/shells`, and any that a scene or player adds.

use std::{collections::BTreeMap, sync::LazyLock};

use bevy::prelude::*;
use include_dir::{Dir, include_dir};
use serde::Serialize;

use super::{Shell, Stars};
use crate::{sim::limits, spelling};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/shells");

static BUILT_IN: LazyLock<Shells> = LazyLock::new(|| {
    let shells = FILES.files().map(|file| {
        let name = file.path().with_extension("").display().to_string();
        (name, toml::from_slice(file.contents()).expect("the built-in shells are valid"))
    });
    Shells(shells.collect())
});

/// The most shells that may lie one inside the next.
const NESTING: usize = 8;

/// Every shell, by its name in lower case.
#[derive(Resource, Clone, Debug, Deref, Serialize)]
pub struct Shells(BTreeMap<String, Shell>);

impl Default for Shells {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

impl Shells {
    /// The shell with this name in any letter case, or a message that names the nearest.
    pub fn find(&self, name: &str) -> Result<&Shell, String> {
        let name = name.to_lowercase();
        self.get(&name).ok_or_else(|| {
            let hint = match spelling::nearest(&name, self.keys().map(String::as_str)) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("the shells are {}", itertools::join(self.keys(), ", ")),
            };
            format!("there is no shell called {name:?}; {hint}")
        })
    }

    /// Adds or replaces shells. If that leaves any shell unsound, returns its name and the cause.
    pub fn with(
        mut self,
        shells: impl IntoIterator<Item = (String, Shell)>,
    ) -> Result<Self, (String, String)> {
        self.0.extend(shells.into_iter().map(|(name, shell)| (name.to_lowercase(), shell)));
        for (place, (name, shell)) in self.iter().enumerate() {
            let fits = if place < limits::SHELLS {
                self.check(shell)
            } else {
                Err(format!("is one too many: a world holds at most {}", limits::SHELLS))
            };
            fits.map_err(|cause| (name.clone(), format!("the shell {name:?} {cause}")))?;
        }
        Ok(self)
    }

    /// A shell, then its inner shell, and so on.
    pub fn nested<'a>(&'a self, shell: &'a Shell) -> impl Iterator<Item = &'a Shell> {
        std::iter::successors(Some(shell), |shell| self.find(shell.inner.as_ref()?).ok())
    }

    fn check(&self, shell: &Shell) -> Result<(), String> {
        if shell.stars.is_empty() {
            return Err("has no stars".into());
        }
        shell.stars.iter().try_for_each(Stars::check)?;
        if let Some(inner) = &shell.inner {
            self.find(inner).map_err(|cause| format!("has an inner shell, but {cause}"))?;
        }
        if self.nested(shell).nth(NESTING).is_some() {
            return Err(format!(
                "splits into inner shells without end, or more than {NESTING} deep"
            ));
        }
        let totals = self.nested(shell).map(|shell| Stars::total(&shell.stars));
        if totals.fold(0, usize::saturating_add) > limits::SHELL_SPARKS {
            return Err(format!("splits into more than {} sparks", limits::SHELL_SPARKS));
        }
        Ok(())
    }
}
