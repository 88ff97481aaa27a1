"""A `*_table` function prints a table. A `*_jobs` function lists matprev's side of one."""
