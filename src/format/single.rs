//! The codec for a file that is one entry: optional front matter, then its text.

use serde_json::{Map, Value};

use super::codec::{Codec, Edit, Found, Parsed};
use super::escape::{escape, unescape};
use super::front_matter::{self, FrontMatter, key_line};
use super::source::{Line, Splice, line_at, lines};
use crate::model::field::{PLAN, STATUS};
use crate::model::{Cause, Diagnostic, Entry, Fields, Id, Kind, Time};

/// In a task's file, this heading parts the description from the plan.
const PLAN_HEADING: &str = "## Plan";
pub const UNCLEAR_TIME: &str = "`time` is not one certain date, so this entry counts as undated";
const TIME_KEYS: [&str; 3] = ["time", "date", "created"];

pub struct Single(pub Kind);

impl Codec for Single {
    fn parse(&self, text: &str) -> Result<Parsed, Diagnostic> {
        let mut parsed = Parsed::default();
        if text.trim().is_empty() {
            return Ok(parsed);
        }
        let matter = front_matter::find(text)?;
        let keys = matter
            .as_ref()
            .map(|matter| matter.read(text))
            .transpose()?
            .unwrap_or_default();
        let (mut id, mut time, mut fields) = (None, None, Fields::default());
        for (key, value) in keys {
            let known = key.to_lowercase();
            match known.as_str() {
                "id" if Id::from_json(&value).is_some() => id = Id::from_json(&value),
                "time" => {
                    time = Time::from_json(&value);
                    parsed
                        .notices
                        .extend(time.is_none().then(|| unclear_time(text)));
                }
                // Another tool's id, such as a slug, is kept in the file and means nothing here.
                "id" => {}
                _ => match self.0.spec(&known) {
                    Some(spec) => {
                        let typed = matter.as_ref().filter(|_| spec.takes_words());
                        let typed = typed.and_then(|it| it.numbers_as_typed(text, &key, &value));
                        fields.set_raw(spec.key, typed.unwrap_or(value));
                    }
                    None => fields.set_raw(key, value),
                },
            }
        }
        match &matter {
            Some(matter) => parsed.notices.extend(self.cut_by_comments(text, matter)),
            None => parsed.notices.extend(self.below_other_text(text)),
        }
        let time = time.or_else(|| {
            TIME_KEYS
                .iter()
                .find_map(|key| Time::from_json(fields.raw(key)?))
        });
        let body = &text[matter.map_or(0, |matter| matter.body_start)..];
        let plan = lines(body).find(|line| self.is_plan_heading(line.text));
        if let Some(heading) = plan {
            fields.set(PLAN, Some(unescape(&body[heading.end..], &|_, _| false)));
        }
        let own = &body[..plan.map_or(body.len(), |heading| heading.start)];
        let own = unescape(own, &|line, _| self.is_plan_heading(line));
        let range = 0..text.len();
        parsed.entries.push(Found {
            id,
            kind: self.0,
            time,
            text: own,
            fields,
            line: 1,
            range,
        });
        Ok(parsed)
    }

    fn splices(&self, text: &str, edit: Edit) -> Result<Vec<Vec<Splice>>, Diagnostic> {
        let whole = |new: String| vec![vec![Splice::new(0..text.len(), new)]];
        Ok(match edit {
            Edit::Add([new]) => whole(format!("{}\n{}", self.front_matter(new), self.body(new))),
            Edit::Add(_) => Vec::new(),
            Edit::Update { old, new } => vec![self.update(text, old, new)?],
            Edit::Remove(_) => whole(String::new()),
        })
    }
}

impl Single {
    fn is_plan_heading(&self, line: &str) -> bool {
        self.0 == Kind::Task && line.trim_end() == PLAN_HEADING
    }

    /// In `tags: #infra` and `topic: bug #12`, YAML takes what was meant as a value for a comment.
    fn cut_by_comments(&self, text: &str, matter: &FrontMatter) -> Vec<Diagnostic> {
        if !text[matter.yaml.clone()].contains(" #") {
            return Vec::new();
        }
        let cut = matter.keys(text).into_iter().filter_map(|(key, range)| {
            self.0.spec(key).filter(|spec| spec.takes_words())?;
            let (value, rest) = lines(&text[range.clone()]).next()?.text.split_once(" #")?;
            let is_cut = rest.starts_with(char::is_alphanumeric)
                && !value
                    .split_once(':')?
                    .1
                    .trim_start()
                    .starts_with(['"', '\'', '[', '{']);
            let message =
                format!("YAML takes ` #` for a comment, so the rest of `{key}` is ignored");
            let fix = "Put the value in quotes, or a space behind the `#`";
            is_cut.then(|| Diagnostic::new(line_at(text, range.start), message, fix))
        });
        cut.collect()
    }

    fn below_other_text(&self, text: &str) -> Option<Diagnostic> {
        let is_code = |line: &Line| line.text.trim_start().starts_with(['`', '~']);
        let mut prose = lines(text).take_while(|line| !is_code(line));
        let start = prose.find(front_matter::is_fence)?.start;
        let rest = &text[start..];
        let matter = front_matter::find(rest).ok()??;
        matter
            .keys(rest)
            .iter()
            .find(|(key, _)| self.0.spec(key).is_some())?;
        let message = "front matter below a title or other text is read as text";
        Some(Diagnostic::new(
            line_at(text, start),
            message,
            "Move it to the top of the file",
        ))
    }

    /// The front matter's keys, in the order in which they are written.
    fn keys(&self, entry: &Entry) -> Map<String, Value> {
        let mut keys = Map::from_iter([("id".to_owned(), entry.id.into())]);
        keys.extend(
            entry
                .fields
                .raw(STATUS.key)
                .map(|status| (STATUS.key.into(), status.clone())),
        );
        keys.extend(
            entry
                .time
                .map(|time| ("time".into(), time.to_string().into())),
        );
        let in_front = |(key, _): &(&str, &Value)| self.0 != Kind::Task || *key != PLAN.key;
        keys.extend(
            entry
                .fields
                .iter()
                .filter(in_front)
                .map(|(key, it)| (key.into(), it.clone())),
        );
        keys
    }

    fn front_matter(&self, entry: &Entry) -> String {
        let keys: String = self
            .keys(entry)
            .iter()
            .map(|(key, it)| key_line(key, it))
            .collect();
        format!("---\n{keys}---\n")
    }

    fn body(&self, entry: &Entry) -> String {
        let text = escape(&entry.text, &|line, _| self.is_plan_heading(line));
        match entry.get(PLAN).filter(|_| self.0 == Kind::Task) {
            Some(plan) => format!(
                "{text}\n\n{PLAN_HEADING}\n\n{}\n",
                escape(&plan, &|_, _| false)
            ),
            None => format!("{text}\n"),
        }
    }

    fn update(&self, text: &str, old: &Entry, new: &Entry) -> Result<Vec<Splice>, Diagnostic> {
        let matter = front_matter::find(text)?;
        let mut splices = Vec::new();
        if let Some(matter) = &matter {
            let (mut before, after) = (self.keys(old), self.keys(new));
            if !old.location.has_written_id {
                before.shift_remove("id");
            }
            let changed = after
                .iter()
                .filter(|(key, value)| before.get(*key) != Some(*value));
            splices.extend(changed.map(|(key, value)| matter.set(text, key, Some(value))));
            let dropped = before.keys().filter(|key| !after.contains_key(*key));
            splices.extend(dropped.map(|key| matter.set(text, key, None)));
        } else {
            splices.push(Splice::insert(0, self.front_matter(new) + "\n"));
        }
        if old.text != new.text || old.get(PLAN) != new.get(PLAN) {
            let body = &text[matter.map_or(0, |matter| matter.body_start)..];
            let blank_lines = lines(body).take_while(|line| line.is_blank()).last();
            let start = text.len() - body.len() + blank_lines.map_or(0, |line| line.end);
            let gap = if start == 0 || text[..start].ends_with('\n') {
                ""
            } else {
                "\n"
            };
            splices.push(Splice::new(
                start..text.len(),
                format!("{gap}{}", self.body(new)),
            ));
        }
        Ok(splices)
    }
}

fn unclear_time(text: &str) -> Diagnostic {
    let line = lines(text)
        .position(|line| line.text.to_lowercase().starts_with("time"))
        .unwrap_or(0);
    Diagnostic::new(line + 1, UNCLEAR_TIME, "Write it as year-month-day")
        .with_cause(Cause::UnclearTime)
}
