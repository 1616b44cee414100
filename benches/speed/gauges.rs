//! Clocks and meters. Memory and CPU are read from /proc, and so only on Linux.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::Instant;

use crate::client::Client;

/// In milliseconds.
pub fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let _result = work();
    started.elapsed().as_secs_f64() * 1e3
}

pub fn median(count: usize, mut measure: impl FnMut() -> f64) -> f64 {
    medians(count, || [measure()])[0]
}

/// Of several things that are measured in turn.
pub fn medians<const N: usize>(count: usize, measure: impl FnMut() -> [f64; N]) -> [f64; N] {
    let mut rounds = Vec::from_iter(std::iter::repeat_with(measure).take(count));
    std::array::from_fn(|place| {
        rounds.sort_by(|one, other| one[place].total_cmp(&other[place]));
        rounds[count / 2][place]
    })
}

/// The least that a durable write can cost: write 4 KB, sync, rename, and sync the folder.
pub fn synced_replace(folder: &Path) -> f64 {
    timed(|| {
        let mut file = File::create(folder.join("floor.new")).unwrap();
        file.write_all(&[b'x'; 4_096])
            .and_then(|()| file.sync_all())
            .unwrap();
        fs::rename(folder.join("floor.new"), folder.join("floor")).unwrap();
        File::open(folder)
            .and_then(|folder| folder.sync_all())
            .unwrap();
    })
}

/// `key` is a line of the process's status, such as `VmRSS`.
pub fn memory_mib(server: &Client, key: &str) -> f64 {
    let status =
        fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap_or_default();
    let kib = status.lines().find_map(|line| {
        line.strip_prefix(key)?
            .split_whitespace()
            .nth(1)?
            .parse()
            .ok()
    });
    kib.map_or(f64::NAN, |kib: f64| kib / 1_024.0)
}

/// User and system time.
pub fn cpu_ticks(server: &Client) -> f64 {
    let Ok(stat) = fs::read_to_string(format!("/proc/{}/stat", server.child.id())) else {
        return f64::NAN;
    };
    stat.rsplit(')')
        .next()
        .unwrap()
        .split_whitespace()
        .skip(11)
        .take(2)
        .map(|it| it.parse::<f64>().unwrap())
        .sum()
}
