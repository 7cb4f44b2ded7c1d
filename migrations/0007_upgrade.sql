-- What is already stored is to be brought under today's rules for secrets, commands
-- and verdicts. That takes as long as the bank is large, so it is only asked for
-- here; Bank.Upgrade does it, in steps that no prompt waits for.
INSERT INTO state SELECT 'upgrade', CAST('{"stage":"begin"}' AS BLOB)
WHERE EXISTS (SELECT 1 FROM state) OR EXISTS (SELECT 1 FROM swarm_events);
