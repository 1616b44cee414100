//! The trait that every tool implements.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::context::ToolContext;
use super::info::ToolInfo;
use super::reply::Reply;
use crate::model::Result;

/// A tool is a struct of its arguments.
///
/// The doc comments of its fields, and of any type within them, go into the tool's schema, where a
/// model reads them.
pub trait Tool: DeserializeOwned + JsonSchema {
    const INFO: ToolInfo;

    fn run(self, context: &ToolContext) -> Result<Reply>;
}
