"""The gradebook's tables. docs/gradebook-format.md describes them."""

import sqlite3

FORMAT = 2
_TABLES = """
CREATE TABLE IF NOT EXISTS assignments (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    tests TEXT NOT NULL,
    snapshot TEXT NOT NULL,
    changes INTEGER NOT NULL DEFAULT 0,
    rubric TEXT,
    source TEXT
);
CREATE TABLE IF NOT EXISTS submissions (
    assignment INTEGER NOT NULL,
    student TEXT NOT NULL,
    changed INTEGER NOT NULL DEFAULT 0,
    entry TEXT NOT NULL,
    summary TEXT,
    removed INTEGER,
    PRIMARY KEY (assignment, student)
);
CREATE TABLE IF NOT EXISTS gradings (
    assignment INTEGER NOT NULL,
    student TEXT NOT NULL,
    grading TEXT NOT NULL,
    PRIMARY KEY (assignment, student)
);
CREATE TABLE IF NOT EXISTS notebooks (
    assignment INTEGER NOT NULL,
    student TEXT NOT NULL,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    notebook BLOB NOT NULL,
    PRIMARY KEY (assignment, student, position)
);
CREATE TABLE actions (
    assignment INTEGER NOT NULL,
    id INTEGER NOT NULL,
    question TEXT NOT NULL,
    summary TEXT NOT NULL,
    "by" TEXT NOT NULL,
    at TEXT NOT NULL,
    undone_by TEXT,
    undone_at TEXT,
    PRIMARY KEY (assignment, id)
);
CREATE TABLE decisions (
    assignment INTEGER NOT NULL,
    action INTEGER NOT NULL,
    student TEXT,
    kind TEXT NOT NULL,
    decision TEXT NOT NULL
);
CREATE INDEX decisions_by_student ON decisions (assignment, student, kind);
CREATE INDEX decisions_by_action ON decisions (assignment, action);
CREATE TABLE answers (
    assignment INTEGER NOT NULL,
    student TEXT NOT NULL,
    question TEXT NOT NULL,
    answer_group TEXT NOT NULL,
    is_open INTEGER NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (assignment, student, question)
);
CREATE TABLE presence (
    assignment INTEGER NOT NULL,
    marker TEXT NOT NULL,
    presence TEXT NOT NULL,
    PRIMARY KEY (assignment, marker)
)
"""


def create_tables(sql: sqlite3.Connection) -> None:
    """Those that format 1 has already are left alone. `executescript` would end the transaction."""
    for statement in _TABLES.split(";"):
        sql.execute(statement)
