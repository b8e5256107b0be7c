"""What people say about each area: portraits, pairs, themes, and the words that go with the user's own numbers."""
