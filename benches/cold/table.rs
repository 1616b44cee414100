//! The Markdown table of results. Each row is printed as soon as it is known.

pub fn header() {
    println!("| Measure | agi-mcp | Compared with | Ratio | Target |\n|---|---|---|---|---|");
}

/// Two times from one run, in milliseconds.
pub struct Comparison<'a> {
    pub measure: String,
    pub own_ms: f64,
    pub other: &'a str,
    pub other_ms: f64,
    pub target: &'a str,
}

impl Comparison<'_> {
    /// Prints a row in which more is better.
    pub fn print_as_speed(&self) {
        self.print(&format!(
            "{:.2} times its speed",
            self.other_ms / self.own_ms
        ));
    }

    /// Prints a row in which less is better.
    pub fn print_as_cost(&self) {
        self.print(&format!("{:.2} times as long", self.own_ms / self.other_ms));
    }

    fn print(&self, ratio: &str) {
        println!(
            "| {} | {:.1} ms | {}: {:.1} ms | {ratio} | {} |",
            self.measure, self.own_ms, self.other, self.other_ms, self.target
        );
    }
}

pub fn memory(measure: &str, mib: f64, limit_mib: u32) {
    println!("| {measure} | {mib:.1} MiB | | | under {limit_mib} MiB |");
}

pub fn skipped(measure: &str, reason: &str) {
    println!("| {measure} | skipped: {reason} | | | |");
}
