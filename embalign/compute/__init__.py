"""A study to its results, cached; the tasks that jobs run; replication."""
