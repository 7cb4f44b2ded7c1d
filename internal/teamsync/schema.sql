CREATE SCHEMA IF NOT EXISTS router;

-- One row. The id ties each member's consent to this database and no other.
CREATE TABLE router.team (
	id     uuid NOT NULL DEFAULT gen_random_uuid(),
	format integer NOT NULL
);
INSERT INTO router.team (format) VALUES (1);

-- A source is a role, or role/label. head is the last seq that it has used.
CREATE TABLE router.sources (
	project text NOT NULL,
	source  text NOT NULL,
	head    bigint NOT NULL,
	pushed  timestamptz NOT NULL DEFAULT now(),
	PRIMARY KEY (project, source)
);

-- The latest version of each record. Forgetting one empties its body. writer is
-- the random id of the bank that sent it, which need not fetch it back. If
-- writer starts with "erased:", the record is sealed: no sync fills it again.
CREATE TABLE router.records (
	project text COLLATE "C" NOT NULL,
	source  text COLLATE "C" NOT NULL,
	id      text COLLATE "C" NOT NULL,
	seq     bigint NOT NULL,
	writer  text NOT NULL,
	kind    text NOT NULL CHECK (kind IN ('trajectory', 'lesson', 'forgotten')),
	body    json,
	PRIMARY KEY (project, source, id),
	UNIQUE (project, source, seq)
);

-- Members read everything and write only as themselves, so that a source's name
-- is something to put trust in.
ALTER TABLE router.sources ENABLE ROW LEVEL SECURITY;
ALTER TABLE router.records ENABLE ROW LEVEL SECURITY;
CREATE POLICY read_all ON router.sources FOR SELECT USING (true);
CREATE POLICY read_all ON router.records FOR SELECT USING (true);
CREATE POLICY write_own ON router.sources USING (split_part(source, '/', 1) = current_user);
CREATE POLICY write_own ON router.records USING (split_part(source, '/', 1) = current_user);
