-- One row for each folder or shared file of the store. `area` says which.
CREATE TABLE shard (
    area INTEGER PRIMARY KEY,
    epoch INTEGER NOT NULL,    -- random; changes when the slots are numbered anew
    version INTEGER NOT NULL,  -- random; changes when a slot is added or dies
    slots INTEGER NOT NULL,
    dead_slots INTEGER NOT NULL,
    buckets BLOB NOT NULL      -- for each bucket, the sum of its files' stamps
) STRICT;

CREATE TABLE file (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    area INTEGER NOT NULL,
    bucket INTEGER NOT NULL,
    stamp INTEGER NOT NULL,    -- a hash of its path and stat; 0 if it must be read again
    digest INTEGER NOT NULL,   -- a hash of its text
    problem TEXT,              -- why it cannot be read
    notices TEXT,              -- a JSON list of what is doubtful in it
    replaces TEXT              -- a JSON list of the ids that it names, though it cannot be read
) STRICT;
CREATE INDEX file_by_bucket ON file (area, bucket);
CREATE INDEX file_with_remarks ON file (area) WHERE problem IS NOT NULL OR notices IS NOT NULL;

CREATE TABLE entry (
    key INTEGER PRIMARY KEY,   -- the area in the high 32 bits, and the slot in the low
    file INTEGER NOT NULL,
    digest INTEGER NOT NULL,   -- a hash of all but its position
    line INTEGER NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    id INTEGER NOT NULL,
    has_written_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    time INTEGER,
    fields TEXT,               -- JSON
    text TEXT NOT NULL
) STRICT;
CREATE INDEX entry_by_file ON entry (file);
CREATE INDEX entry_by_id ON entry (id);

-- The values that entries are looked up by: tags, paths, topics and links.
CREATE TABLE attribute (
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    entry INTEGER NOT NULL,
    PRIMARY KEY (name, value, entry)
) STRICT, WITHOUT ROWID;
CREATE INDEX attribute_by_entry ON attribute (entry);

-- A segment is a run of slots that was indexed together, named by the key of its first.
-- It has three parts: statistics and sort times, one of each for a slot, and its words.
CREATE TABLE segment (
    part TEXT NOT NULL,
    first_key INTEGER NOT NULL,
    data BLOB NOT NULL
) STRICT;
CREATE UNIQUE INDEX segment_by_part ON segment (part, first_key);

CREATE TABLE posting (
    first_key INTEGER NOT NULL,
    term TEXT NOT NULL,
    list BLOB NOT NULL
) STRICT;
CREATE UNIQUE INDEX posting_by_term ON posting (first_key, term);
