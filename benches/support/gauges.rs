//! Clocks and meters. Memory and CPU are read from /proc, and are NaN where there is none.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::Instant;

use super::client::Client;

/// Linux reports CPU time in hundredths of a second.
const MS_PER_TICK: f64 = 10.0;

/// Returns the wall time of `work` in milliseconds. Dropping its result is not timed.
pub fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let started = Instant::now();
    let _result = work();
    started.elapsed().as_secs_f64() * 1e3
}

pub fn median(count: usize, mut measure: impl FnMut() -> f64) -> f64 {
    medians(count, || [measure()])[0]
}

/// Returns the medians of several things that are measured in turn, and so under the same load.
pub fn medians<const N: usize>(count: usize, measure: impl FnMut() -> [f64; N]) -> [f64; N] {
    let mut rounds: Vec<_> = std::iter::repeat_with(measure).take(count).collect();
    std::array::from_fn(|index| {
        rounds.sort_by(|one, other| one[index].total_cmp(&other[index]));
        rounds[count / 2][index]
    })
}

/// Times the least that a durable write can cost: write 4 KB, sync, rename, and sync the folder.
pub fn synced_replace(folder: &Path) -> f64 {
    timed(|| {
        let mut file = File::create(folder.join("floor.new")).unwrap();
        file.write_all(&[b'x'; 4_096]).unwrap();
        file.sync_all().unwrap();
        fs::rename(folder.join("floor.new"), folder.join("floor")).unwrap();
        File::open(folder).unwrap().sync_all().unwrap();
    })
}

/// Returns one line of the server's status, such as `VmRSS`.
pub fn memory_mib(server: &Client, key: &str) -> f64 {
    let Ok(status) = fs::read_to_string(format!("/proc/{}/status", server.child.id())) else {
        return f64::NAN;
    };
    let line = status.lines().find(|line| line.starts_with(key)).unwrap();
    let kib: f64 = line.split_whitespace().nth(1).unwrap().parse().unwrap();
    kib / 1_024.0
}

/// Returns the CPU time that the server has used so far.
pub fn cpu_ticks(server: &Client) -> f64 {
    cpu_ticks_of(&server.child.id().to_string())
}

/// Returns the CPU time so far of this process and of the children that it has waited for.
pub fn own_cpu_ms() -> f64 {
    cpu_ticks_of("self") * MS_PER_TICK
}

fn cpu_ticks_of(process: &str) -> f64 {
    let Ok(stat) = fs::read_to_string(format!("/proc/{process}/stat")) else {
        return f64::NAN;
    };
    let (_, after_name) = stat.rsplit_once(')').unwrap();
    // These are utime, stime, cutime and cstime in proc(5).
    let times = after_name.split_whitespace().skip(11).take(4);
    times.map(|ticks| ticks.parse::<f64>().unwrap()).sum()
}
