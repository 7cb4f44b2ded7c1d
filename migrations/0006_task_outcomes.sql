-- The tally of the attempts at each task, derived from the trajectories. task is a
-- digest of the project and of the task's text without its numbers.
CREATE TABLE task_outcomes (task INTEGER PRIMARY KEY, tally BLOB NOT NULL);
