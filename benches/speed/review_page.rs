//! A client of `agi-mcp ui` that keeps its connection open, as a browser does.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use crate::support::project::{BINARY, Project};

pub struct ReviewPage {
    child: Child,
    agent: ureq::Agent,
    folder_url: String,
    cookie: String,
}

impl ReviewPage {
    pub fn start(project: &Project) -> Self {
        let mut command = project.program(&*BINARY);
        command.args(["ui", "--no-open"]);
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let url = lines.next().unwrap().unwrap();
        let config = ureq::Agent::config_builder().max_redirects(0).proxy(None);
        let agent: ureq::Agent = config.build().into();
        let exchange = agent.get(&url).call().unwrap();
        let cookie = exchange.headers()["set-cookie"].to_str().unwrap();
        Self {
            child,
            agent,
            folder_url: url.split_once('?').unwrap().0.into(),
            cookie: cookie.split_once(';').unwrap().0.into(),
        }
    }

    /// Fetches a whole page of Browse, which must list something.
    pub fn browse(&self, name: &str, value: &str) {
        let request = self.agent.get(format!("{}browse", self.folder_url));
        let request = request.query(name, value).header("Cookie", &self.cookie);
        let html = request.call().unwrap().body_mut().read_to_string().unwrap();
        assert!(html.contains("id=\"rows\""), "{html}");
    }
}

impl Drop for ReviewPage {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
