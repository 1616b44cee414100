//! The named values of a query or a form.

use std::fmt::Display;
use std::str::FromStr;

use crate::model::{Error, Result};

#[derive(Clone, Default)]
pub struct Params(Vec<(String, String)>);

impl Params {
    pub fn decode(encoded: &[u8]) -> Self {
        Self(form_urlencoded::parse(encoded).into_owned().collect())
    }

    /// Returns the value as it was sent, even a blank one.
    pub fn raw(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(key, _)| key == name)?;
        Some(value)
    }

    /// Returns the trimmed value, which is empty if there is none.
    pub fn text(&self, name: &str) -> &str {
        self.raw(name).unwrap_or_default().trim()
    }

    pub fn non_blank(&self, name: &str) -> Option<String> {
        let text = self.text(name);
        (!text.is_empty()).then(|| text.into())
    }

    pub fn optional<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>> {
        match self.text(name) {
            "" => Ok(None),
            text => parse(name, text).map(Some),
        }
    }

    pub fn required<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T> {
        self.optional(name)?
            .ok_or_else(|| Error::invalid(format!("`{name}` cannot be empty.")))
    }

    /// Returns each value of a name that may be repeated.
    pub fn all<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Vec<T>> {
        let named = self.0.iter().filter(|(key, _)| key == name);
        named.map(|(_, value)| parse(name, value)).collect()
    }

    /// Adds a value.
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.0.push((name.into(), value.to_string()));
        self
    }

    pub fn with_each(mut self, name: &str, values: impl IntoIterator<Item: ToString>) -> Self {
        for value in values {
            self = self.with(name, value);
        }
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.0.retain(|(key, _)| key != name);
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// Returns the address of a screen with these as its query. All screens are in one folder, so
    /// it is relative.
    pub fn link_to(&self, screen: &str) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(self.iter().filter(|(_, value)| !value.is_empty()));
        match query.finish().as_str() {
            "" => screen.into(),
            query => format!("{screen}?{query}"),
        }
    }
}

fn parse<T: FromStr<Err: Display>>(name: &str, text: &str) -> Result<T> {
    text.parse()
        .map_err(|cause| Error::invalid(format!("`{name}` cannot be read: {cause}.")))
}
