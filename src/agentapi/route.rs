//! What one request to AgentAPI asks for.

pub struct Route {
    pub path: &'static str,
    /// Makes it a POST.
    pub payload: Option<RequestBody>,
}

pub struct RequestBody {
    pub content_type: String,
    pub bytes: Vec<u8>,
    pub if_in_doubt: DoubtAdvice,
}

/// What to tell the caller when nobody can tell whether a payload arrived.
pub enum DoubtAdvice {
    /// The start of a sentence, which the tool to look with completes.
    Look(&'static str),
    Fixed(&'static str),
}

impl Route {
    pub fn get(path: &'static str) -> Self {
        Self {
            path,
            payload: None,
        }
    }

    pub fn post(path: &'static str, payload: RequestBody) -> Self {
        Self {
            path,
            payload: Some(payload),
        }
    }

    /// Over ACP, AgentAPI holds one lock for an agent's whole turn, and these routes need it.
    pub fn waits_for_acp_turn(&self) -> bool {
        matches!(self.path, "/message" | "/messages" | "/status")
    }

    pub fn method(&self) -> &'static str {
        match self.payload {
            Some(_) => "POST",
            None => "GET",
        }
    }
}
