"""The default method: finds candidate phrases, scores them, and groups their spellings."""
