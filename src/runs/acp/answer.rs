//! Getting an answer that can be recorded out of an agent's prose.

use serde_json::{Deserializer, Value};

use super::{Session, failure, without_secrets};
use crate::model::{Code, Error, Result, excerpt};
use crate::runs::Step;

const RETRIES: usize = 2;

/// Asks until `take` accepts the agent's final message. The agent is told why one was refused.
pub fn ask_until_taken<T>(
    session: &mut Session,
    prompt: &str,
    mut take: impl FnMut(&str) -> Result<T>,
) -> Result<T> {
    let (mut message, mut retries) = (session.ask(prompt)?, 0);
    loop {
        let refusal = match take(&message) {
            Err(error) if is_about_the_answer(&error) => error.message,
            taken => return taken,
        };
        if retries == RETRIES {
            return Err(session.fail(&format!(
                "The agent's answer was refused {} times. {}\nIt last said: {}",
                RETRIES + 1,
                without_secrets(&refusal),
                excerpt(&without_secrets(&message), 300)
            )));
        }
        retries += 1;
        message = session.ask(&format!(
            "Your answer was refused: {refusal}\nPut that right, and end with the whole answer again."
        ))?;
    }
}

/// Has the agent do a step, and gives what `check` makes of its JSON. A session that is started
/// for this alone is a one-off question, which needs no run.
pub fn ask_for_json<T>(
    session: &mut Session,
    step: &Step,
    mut check: impl FnMut(Value) -> Result<T>,
) -> Result<T> {
    let prompt = format!(
        "{}\n## Your answer\nDo this step only, and do not call submit_step. End your last message \
         with one JSON object that meets this schema, or with {{\"error\": \"why\"}} if the step \
         cannot be done.\n{}\n",
        step.instructions, step.schema
    );
    ask_until_taken(session, &prompt, |message| {
        let answer =
            last_json(message).ok_or_else(|| Error::invalid("It holds no JSON object."))?;
        match answer["error"]
            .as_str()
            .filter(|_| answer.as_object().is_some_and(|it| it.len() == 1))
        {
            Some(why) => Err(failure(format!(
                "The agent gave up: {}",
                excerpt(&without_secrets(why), 2_000)
            ))),
            None => check(answer),
        }
    })
}

fn is_about_the_answer(error: &Error) -> bool {
    use Code::*;
    matches!(
        error.code,
        InvalidParams | SecretDetected | PermissionDenied | LimitExceeded
    )
}

/// The last object that stands within no other, in a code fence or not.
fn last_json(mut text: &str) -> Option<Value> {
    let mut last = None;
    while let Some(start) = text.find('{') {
        let mut values = Deserializer::from_str(&text[start..]).into_iter::<Value>();
        let found = values.next().and_then(Result::ok);
        text = &text[start
            + if found.is_some() {
                values.byte_offset()
            } else {
                1
            }..];
        last = found
            .filter(|it| it.as_object().is_some_and(|it| !it.is_empty()))
            .or(last);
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
            assert_eq!(last_json(&text).as_ref(), Some(&answer));
        }
        assert_eq!(last_json("No { JSON"), None);
    }
}
