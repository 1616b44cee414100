//! `agi-mcp ui` on a free port, and as much of a browser as its routes need.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use regex::Regex;

use crate::support::Scratch;

pub struct ReviewPage {
    child: Child,
    pub address: String,
    /// With a slash on each side.
    pub folder: String,
    pub token: String,
    pub cookie: String,
}

#[derive(Debug)]
pub struct Served {
    pub status: u16,
    pub head: String,
    pub body: String,
}

/// A form as the page has it: its action, and the values that it would send.
#[derive(Clone, Debug)]
pub struct ServedForm {
    action: String,
    values: Vec<(String, String)>,
}

impl ReviewPage {
    pub fn start(project: &Scratch) -> Self {
        Self::with_arguments(project, &["ui", "--no-open"])
    }

    pub fn with_arguments(project: &Scratch, arguments: &[&str]) -> Self {
        let mut command = project.command(arguments);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        let url = Regex::new(r"^http://(127\.0\.0\.1:\d+)(/\w+/)\?token=(\w+)\n$").unwrap();
        let (_, [address, folder, token]) = url.captures(&line).expect("a URL").extract();
        let mut page = Self {
            child,
            address: address.into(),
            folder: folder.into(),
            token: token.into(),
            cookie: String::new(),
        };
        let exchange = page.request("GET", &format!("?token={token}"), &page.host(), "");
        page.cookie = exchange
            .header("set-cookie")
            .split(';')
            .next()
            .unwrap()
            .into();
        page
    }

    pub fn host(&self) -> String {
        format!("Host: {}\r\n", self.address)
    }

    /// Sends only these headers, each of which ends its line.
    pub fn request(&self, method: &str, path: &str, headers: &str, body: &str) -> Served {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let request = format!(
            "{method} {}{path} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
            self.folder,
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        Served {
            status: head[9..12].parse().unwrap(),
            head: head.into(),
            body: body.into(),
        }
    }

    pub fn get(&self, path: &str) -> Served {
        self.request(
            "GET",
            path,
            &format!("{}Cookie: {}\r\n", self.host(), self.cookie),
            "",
        )
    }

    pub fn post(&self, action: &str, values: &[(&str, &str)]) -> Served {
        let body = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(values)
            .finish();
        let headers = format!(
            "{}Cookie: {}\r\nOrigin: http://{}\r\n",
            self.host(),
            self.cookie,
            self.address
        );
        self.request("POST", action, &headers, &body)
    }

    pub fn submit(&self, form: &ServedForm) -> Served {
        let values = form
            .values
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()));
        self.post(&form.action, &values.collect::<Vec<_>>())
    }

    /// Presses the first button with this label on a screen, which must succeed.
    #[track_caller]
    pub fn press(&self, path: &str, label: &str) -> Served {
        self.submit(&self.get(path).form(label)).ok()
    }
}

impl Drop for ReviewPage {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Served {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 200, "{self:#?}");
        self
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        let mut lines = self.head.lines();
        let value = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
        value.unwrap_or_else(|| panic!("no {name} in {}", self.head))
    }

    #[track_caller]
    pub fn has(&self, texts: &[&str]) -> &Self {
        for text in texts {
            assert!(self.body.contains(text), "no {text:?} in {}", self.body);
        }
        self
    }

    #[track_caller]
    pub fn lacks(&self, texts: &[&str]) -> &Self {
        for text in texts {
            assert!(!self.body.contains(text), "{text:?} in {}", self.body);
        }
        self
    }

    /// Returns the first form that has a button with this label.
    #[track_caller]
    pub fn form(&self, label: &str) -> ServedForm {
        let forms = Regex::new(r#"(?s)<form[^>]* action="([^"]*)"[^>]*>(.*?)</form>"#).unwrap();
        let mut forms = forms.captures_iter(&self.body).map(|form| form.extract().1);
        let button = format!(">{label}</button>");
        let Some([action, content]) = forms.find(|[_, content]| content.contains(&button)) else {
            panic!("no button {label:?} in {}", self.body);
        };
        let mut values = Vec::new();
        for control in [
            r#"<input[^>]* name="([^"]*)" value="([^"]*)""#,
            r#"<textarea[^>]* name="([^"]*)"[^>]*>([^<]*)<"#,
            r#"<select name="([^"]*)">.*?value="([^"]*)" selected"#,
        ] {
            for found in Regex::new(control).unwrap().captures_iter(content) {
                values.push((found[1].into(), as_sent(&found[2])));
            }
        }
        ServedForm {
            action: action.into(),
            values,
        }
    }
}

impl ServedForm {
    pub fn typed(mut self, name: &str, text: &str) -> Self {
        self.values.retain(|(key, _)| key != name);
        self.values.push((name.into(), text.into()));
        self
    }
}

/// A browser sends each line end as CRLF.
fn as_sent(html: &str) -> String {
    let text = html
        .replace("&quot;", "\"")
        .replace("&lt;", "<")
        .replace("&gt;", ">");
    text.replace("&amp;", "&").replace('\n', "\r\n")
}
