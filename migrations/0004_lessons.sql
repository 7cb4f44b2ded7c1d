-- What each trajectory says for or against a lesson. subject is a digest of the
-- lesson's project, kind and key; files is a list of paths, one on each line.
CREATE TABLE findings (
  subject INTEGER, time INTEGER, trajectory TEXT, holds INTEGER NOT NULL, files TEXT NOT NULL,
  PRIMARY KEY (subject, time, trajectory)
) WITHOUT ROWID;

-- The order in which a full bank lets trajectories go. It is their time, plus a
-- head start in days for what teaches more: none for an edit or a command, then a
-- commit, an attempt with no verdict, a teammate's verdict and the user's own.
ALTER TABLE trajectories ADD COLUMN worth AS (time + 86400000 * CASE
  WHEN kind = 'commit' THEN 30
  WHEN kind NOT IN ('turn', 'agent') THEN 0
  WHEN json_extract(body, '$.verdict.outcome') IS NULL THEN 90
  WHEN json_extract(body, '$.origin') IS NOT NULL THEN 365
  ELSE 730 END);
CREATE INDEX trajectories_worth ON trajectories (worth);
