//! Getting an answer that can be recorded out of an agent's prose.

use serde_json::{Deserializer, Value};

use super::redact::without_secrets;
use super::session::AgentSession;
use crate::model::{Code, Error, Result, excerpt};
use crate::runs::step::Step;

const MAX_ATTEMPTS: usize = 3;

/// Asks until `accept` takes the agent's final message. The agent is told why one was refused.
pub fn ask_until_accepted<T>(
    session: &mut AgentSession,
    prompt: &str,
    mut accept: impl FnMut(&str) -> Result<T>,
) -> Result<T> {
    let mut message = session.ask(prompt)?;
    let mut attempts = 1;
    loop {
        let refusal = match accept(&message) {
            Err(error) if agent_can_correct(&error) => error.message,
            result => return result,
        };
        if attempts == MAX_ATTEMPTS {
            return Err(session.fail(&format!(
                "The agent's answer was refused {MAX_ATTEMPTS} times. {}\nIt last said: {}",
                without_secrets(&refusal),
                excerpt(&without_secrets(&message), 300)
            )));
        }
        attempts += 1;
        message = session.ask(&format!(
            "Your answer was refused: {refusal}\n\
             Put that right, and end with the whole answer again."
        ))?;
    }
}

/// Has the agent do a step, and returns what `accept` makes of its JSON. A session that is started
/// for this alone is a one-off question, which needs no run.
pub fn ask_for_json<T>(
    session: &mut AgentSession,
    step: &Step,
    mut accept: impl FnMut(Value) -> Result<T>,
) -> Result<T> {
    let prompt = format!(
        "{}\n## Your answer\nDo this step only, and do not call submit_step. End your last message \
         with one JSON object that meets this schema, or with {{\"error\": \"why\"}} if the step \
         cannot be done.\n{}\n",
        step.instructions, step.schema
    );
    ask_until_accepted(session, &prompt, |message| {
        let Some(answer) = last_json_object(message) else {
            return Err(Error::invalid("It holds no JSON object."));
        };
        if let Some(reason) = reason_for_giving_up(&answer) {
            let reason = excerpt(&without_secrets(reason), 2_000);
            let message = format!("The agent gave up: {reason}");
            return Err(Error::new(Code::Upstream, message));
        }
        accept(answer)
    })
}

/// Returns the `why` of an answer that is exactly `{"error": "why"}`.
fn reason_for_giving_up(answer: &Value) -> Option<&str> {
    if answer.as_object()?.len() != 1 {
        return None;
    }
    answer["error"].as_str()
}

/// Whether the error is about the answer itself, so that another answer could succeed.
fn agent_can_correct(error: &Error) -> bool {
    matches!(
        error.code,
        Code::InvalidParams | Code::SecretDetected | Code::PermissionDenied | Code::LimitExceeded
    )
}

/// Returns the last non-empty object that is nested in no other, in a code fence or not.
fn last_json_object(text: &str) -> Option<Value> {
    let mut last = None;
    let mut rest = text;
    while let Some(start) = rest.find('{') {
        let mut values = Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let Some(Ok(Value::Object(object))) = values.next() else {
            rest = &rest[start + 1..];
            continue;
        };
        rest = &rest[start + values.byte_offset()..];
        if !object.is_empty() {
            last = Some(Value::Object(object));
        }
    }
    last
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_answer_is_the_last_outer_object() {
        let answer = json!({"a": {"b": "} é {"}});
        for text in [
            format!("{answer}"),
            format!("I read {{\"x\": 1}} in fn f() {{ g }}.\n```json\n{answer:#}\n```\nDone {{}}."),
        ] {
            assert_eq!(last_json_object(&text).as_ref(), Some(&answer));
        }
        assert_eq!(last_json_object("No { JSON"), None);
    }
}
