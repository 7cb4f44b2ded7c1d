-- The table of package learn: what has been counted of each of the model's
-- replies, which resumed and forked sessions repeat. id is a digest of the API's
-- message id, time is in Unix seconds and cost in billionths of a dollar.
CREATE TABLE replies (
  id INTEGER PRIMARY KEY, time INTEGER,
  input INTEGER, output INTEGER, cache_read INTEGER, cache_write INTEGER, cost INTEGER
);
