//! The stated limits. Input past one is refused at once with `LIMIT_EXCEEDED`.

pub const ENTRY_CHARS: usize = 32_000;
pub const ARGUMENT_BYTES: usize = 1 << 20;
pub const ARGUMENT_DEPTH: usize = 64;
pub const FILE_BYTES: u64 = 64 << 20;
pub const HISTORY_LINE_BYTES: u64 = FILE_BYTES;
pub const REPLY_CHARS: usize = 40_000;
pub const PRIORITY_ADVISED_CHARS: usize = 500;
pub const PRIORITY_CHARS: usize = 2_000;
pub const FRONT_MATTER_BYTES: usize = 1 << 20;
pub const FRONT_MATTER_KEYS: usize = 1_000;
pub const YAML_DEPTH: usize = 100;
/// How many times its own size YAML may have with its aliases written out.
pub const YAML_GROWTH: usize = 20;
pub const SECTION_LINES: usize = 10_000;
/// In one file. Each takes many times its bytes in memory, so the file's size alone is no bound.
pub const JSON_VALUES: usize = 1_500_000;
pub const TYPED_ITEMS: usize = 250_000;
pub const MARKUP_LINES: usize = 500_000;
