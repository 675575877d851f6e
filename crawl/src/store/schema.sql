-- Version 1 of the store. docs/store.md describes each column.

CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE seeds (url TEXT PRIMARY KEY, folder TEXT NOT NULL, category TEXT, given TEXT NOT NULL);

CREATE TABLE sites (
    origin TEXT PRIMARY KEY,
    is_private INTEGER,
    has_login INTEGER NOT NULL DEFAULT 0,
    paused_until INTEGER NOT NULL DEFAULT 0,
    problem TEXT
);

CREATE TABLE frontier (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    origin TEXT NOT NULL,
    state INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    hops INTEGER NOT NULL,
    score REAL NOT NULL,
    is_suspect INTEGER NOT NULL,
    referrer INTEGER
);

CREATE TABLE visits (
    url TEXT PRIMARY KEY,
    outcome TEXT NOT NULL,
    detail TEXT NOT NULL,
    checked_at INTEGER NOT NULL,
    confirmed_at INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    interval INTEGER,
    etag TEXT,
    last_modified TEXT,
    hash INTEGER
) WITHOUT ROWID;

CREATE TABLE pages (
    url TEXT PRIMARY KEY,
    is_private INTEGER NOT NULL,
    media_type TEXT NOT NULL,
    charset TEXT,
    body BLOB NOT NULL
);

CREATE TABLE families (family INTEGER PRIMARY KEY, fresh INTEGER NOT NULL, barren INTEGER NOT NULL);

CREATE TABLE gists (family INTEGER, gist INTEGER, PRIMARY KEY (family, gist)) WITHOUT ROWID;
