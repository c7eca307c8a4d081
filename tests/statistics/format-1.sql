-- A file as format 1 wrote it. Never edit this: such files exist, and must open for ever.
PRAGMA application_id = 1215189097;
PRAGMA user_version = 1;
CREATE TABLE hours (
    day TEXT NOT NULL,
    hour INTEGER NOT NULL,
    shows_finished INTEGER NOT NULL,
    shows_stopped INTEGER NOT NULL,
    games_won INTEGER NOT NULL,
    games_helped INTEGER NOT NULL,
    games_abandoned INTEGER NOT NULL,
    games_perfect INTEGER NOT NULL,
    won_moves INTEGER NOT NULL,
    won_best INTEGER NOT NULL,
    show_ms INTEGER NOT NULL,
    game_ms INTEGER NOT NULL,
    faults INTEGER NOT NULL,
    restarts INTEGER NOT NULL,
    PRIMARY KEY (day, hour)
) WITHOUT ROWID;
CREATE TABLE faults (
    day TEXT NOT NULL,
    code TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (day, code)
) WITHOUT ROWID;
INSERT INTO hours VALUES ('2026-05-02', 10, 12, 1, 5, 3, 2, 4, 81, 75, 190000, 600000, 0, 1);
INSERT INTO hours VALUES ('2026-05-02', 12, 30, 0, 0, 0, 6, 0, 0, 0, 450000, 200000, 2, 0);
INSERT INTO hours VALUES ('2026-05-03', 10, 7, 0, 1, 0, 0, 0, 20, 15, 105000, 55400, 1, 0);
INSERT INTO faults VALUES ('2026-05-02', 'display', 2);
INSERT INTO faults VALUES ('2026-05-03', 'button-stuck', 1);
