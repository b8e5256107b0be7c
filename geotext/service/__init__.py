"""What stands between the library and its users: the view, the cache, jobs, roles and redaction. No algorithms."""
