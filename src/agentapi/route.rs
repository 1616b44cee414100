//! What one request to AgentAPI asks for.

pub struct Route {
    pub path: &'static str,
    /// Makes it a POST.
    pub payload: Option<Payload>,
}

pub struct Payload {
    pub content_type: String,
    pub bytes: Vec<u8>,
    /// Advice for the caller when nobody can tell whether it arrived.
    pub if_in_doubt: &'static str,
}

impl Route {
    pub fn get(path: &'static str) -> Self {
        Self {
            path,
            payload: None,
        }
    }

    pub fn post(path: &'static str, payload: Payload) -> Self {
        Self {
            path,
            payload: Some(payload),
        }
    }

    pub fn method(&self) -> &'static str {
        match self.payload {
            Some(_) => "POST",
            None => "GET",
        }
    }
}
