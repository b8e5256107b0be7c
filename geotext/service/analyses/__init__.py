"""The library's analyses as cached functions of a view. None of them knows who is asking; see `service.results`."""
