//! Objects are not followed. A field that is given a temp path is taken to hold that, in whichever object has it.

use anyhow::Result;

use super::{Program, Value};
use crate::catalog::vocabulary::ARGUMENTS;

impl Program<'_> {
    pub(super) fn note_field(&mut self, name: &str, value: &Value) {
        if value.is_temp() {
            self.fields.insert(name.to_owned(), value.clone());
        } else {
            self.fields.remove(name);
        }
    }

    /// The temp path in `owner.name`, if it may hold one.
    pub(super) fn field(&mut self, owner: &str, name: &str) -> Result<Option<Value>> {
        let is_a_class =
            matches!(owner, "self" | "this" | "cls") || owner.starts_with(char::is_uppercase);
        let is_common = ARGUMENTS.common_fields.iter().any(|common| common == name);
        // The guard goes by no guess.
        if is_common && !is_a_class || self.shell_variables.is_exact {
            return Ok(None);
        }
        // What the body of a Python class sets is read as a variable.
        let of_the_class = self
            .variables
            .get(name)
            .filter(|value| is_a_class && value.is_temp());
        match self.fields.get(name).or(of_the_class) {
            Some(value) => Ok(Some(value.clone())),
            None => Ok(self.property(name)?.filter(Value::is_temp)),
        }
    }
}
