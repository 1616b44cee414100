//! Setting a new session's model and mode, from the choices that the agent offers.

use agent_client_protocol::v1::schema::{
    NewSessionResponse, SessionConfigKind, SessionConfigOptionCategory, SessionConfigSelectOption,
    SessionConfigSelectOptions, SetSessionConfigOptionRequest, SetSessionModeRequest,
};

use super::connection::AgentConnection;
use crate::model::Result;
use crate::runs::permission_mode::PermissionMode;

/// Returns whether the session now has the model.
pub fn set_model(
    connection: &mut AgentConnection,
    session: &NewSessionResponse,
    model: &str,
) -> Result<bool> {
    set_option(
        connection,
        session,
        &SessionConfigOptionCategory::Model,
        model,
    )
}

/// Returns whether the session now has the mode. An agent may offer it as a config option or as a
/// session mode.
pub fn set_mode(
    connection: &mut AgentConnection,
    session: &NewSessionResponse,
    mode: PermissionMode,
) -> Result<bool> {
    let wanted = mode.name();
    if set_option(
        connection,
        session,
        &SessionConfigOptionCategory::Mode,
        wanted,
    )? {
        return Ok(true);
    }
    let Some(modes) = &session.modes else {
        return Ok(false);
    };
    let mut available = modes.available_modes.iter();
    let Some(chosen) = available.find(|offered| is_same_name(&offered.id.0, wanted)) else {
        return Ok(false);
    };
    let request = SetSessionModeRequest::new(session.session_id.clone(), chosen.id.clone());
    Ok(connection.try_request(&request)?.is_ok())
}

/// Sets the config option of a category, and returns whether it now has the `wanted` value.
fn set_option(
    connection: &mut AgentConnection,
    session: &NewSessionResponse,
    category: &SessionConfigOptionCategory,
    wanted: &str,
) -> Result<bool> {
    let options = session.config_options.as_deref().unwrap_or_default();
    let in_category = options
        .iter()
        .find(|option| option.category.as_ref() == Some(category));
    let Some(option) = in_category else {
        return Ok(false);
    };
    let SessionConfigKind::Select(select) = &option.kind else {
        return Ok(false);
    };

    let choices = all_choices(&select.options);
    let mut chosen = choices
        .iter()
        .find(|choice| is_same_name(&choice.value.0, wanted));
    if chosen.is_none() && *category == SessionConfigOptionCategory::Model {
        chosen = choices.iter().find(|model| is_of_family(model, wanted));
    }
    let Some(chosen) = chosen else {
        return Ok(false);
    };
    if chosen.value == select.current_value {
        return Ok(true);
    }
    let request = SetSessionConfigOptionRequest::new(
        session.session_id.clone(),
        option.id.clone(),
        chosen.value.clone(),
    );
    Ok(connection.try_request(&request)?.is_ok())
}

fn all_choices(options: &SessionConfigSelectOptions) -> Vec<&SessionConfigSelectOption> {
    match options {
        SessionConfigSelectOptions::Ungrouped(choices) => choices.iter().collect(),
        SessionConfigSelectOptions::Grouped(groups) => {
            groups.iter().flat_map(|group| &group.options).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a family such as `haiku` is a word of the model's id or name.
fn is_of_family(model: &SessionConfigSelectOption, family: &str) -> bool {
    let names_family = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric())
            .any(|word| word.eq_ignore_ascii_case(family))
    };
    names_family(&model.value.0) || names_family(&model.name)
}

/// Ignores case, hyphens and underscores.
fn is_same_name(offered: &str, wanted: &str) -> bool {
    let normalize = |name: &str| name.replace(['-', '_'], "").to_lowercase();
    normalize(offered) == normalize(wanted)
}
