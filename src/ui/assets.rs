//! The files of `assets/`, which are part of the binary.

use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

pub fn find(name: &str) -> Option<Response> {
    let (content_type, content) = match name {
        "assets/base.css" => (STYLE, include_str!("assets/base.css")),
        "assets/parts.css" => (STYLE, include_str!("assets/parts.css")),
        "assets/controls.css" => (STYLE, include_str!("assets/controls.css")),
        "assets/screens.css" => (STYLE, include_str!("assets/screens.css")),
        "assets/main.js" => (SCRIPT, include_str!("assets/main.js")),
        "assets/drafts.js" => (SCRIPT, include_str!("assets/drafts.js")),
        "assets/forms.js" => (SCRIPT, include_str!("assets/forms.js")),
        "assets/live.js" => (SCRIPT, include_str!("assets/live.js")),
        "assets/morph.js" => (SCRIPT, include_str!("assets/morph.js")),
        "assets/icon.svg" => ("image/svg+xml", include_str!("assets/icon.svg")),
        _ => return None,
    };
    Some(([(CONTENT_TYPE, content_type)], content).into_response())
}
