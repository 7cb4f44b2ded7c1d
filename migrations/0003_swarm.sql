-- Package swarm. Times are Unix milliseconds. Every lookup follows a primary
-- key, so there is no index for each process to parse.

CREATE TABLE swarm_agents (
	project    TEXT NOT NULL,
	name       TEXT NOT NULL,
	host       TEXT NOT NULL,
	live_until INTEGER NOT NULL,
	expires    INTEGER NOT NULL,
	body       TEXT NOT NULL,
	PRIMARY KEY (project, name)
) WITHOUT ROWID;

-- A broadcast waits under the recipient '*'. Delivery copies a row to the
-- reader with delivered = 1, so the key itself rules out a second delivery.
CREATE TABLE swarm_messages (
	project   TEXT NOT NULL,
	recipient TEXT NOT NULL,
	delivered INTEGER NOT NULL,
	seq       INTEGER NOT NULL,
	sender    TEXT NOT NULL,
	type      TEXT NOT NULL,
	urgency   INTEGER NOT NULL,
	expires   INTEGER NOT NULL,
	body      TEXT NOT NULL,
	PRIMARY KEY (project, recipient, delivered, seq)
) WITHOUT ROWID;

-- Patterns, votes, handoffs, tasks and settings, told apart by kind.
CREATE TABLE swarm_records (
	project TEXT NOT NULL,
	kind    TEXT NOT NULL,
	id      TEXT NOT NULL,
	seq     INTEGER NOT NULL,
	status  TEXT NOT NULL,
	expires INTEGER NOT NULL,
	body    TEXT NOT NULL,
	PRIMARY KEY (project, kind, id)
) WITHOUT ROWID;

CREATE TABLE swarm_events (
	seq     INTEGER PRIMARY KEY,
	project TEXT NOT NULL,
	expires INTEGER NOT NULL,
	body    TEXT NOT NULL
);
