-- Tables that a store of version 1 may lack, and that older releases pass over. docs/store.md describes each column.

CREATE TABLE IF NOT EXISTS health (
    origin TEXT PRIMARY KEY,
    last_good_at INTEGER,
    outage_since INTEGER,
    held_back TEXT
);

CREATE TABLE IF NOT EXISTS findings (
    url TEXT PRIMARY KEY,
    kind INTEGER NOT NULL,
    visit TEXT,
    media_type TEXT,
    charset TEXT,
    body BLOB
);

CREATE TABLE IF NOT EXISTS departures (url TEXT PRIMARY KEY, left_at INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS spellings (url TEXT PRIMARY KEY, written TEXT NOT NULL) WITHOUT ROWID;
