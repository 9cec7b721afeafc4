CREATE TABLE tasks (
    id       INTEGER PRIMARY KEY,
    title    TEXT NOT NULL UNIQUE,
    assignee TEXT,
    hours    INTEGER,
    due      DATETIME
);
