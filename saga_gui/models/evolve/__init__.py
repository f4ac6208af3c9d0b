"""The next run, and the open one."""
