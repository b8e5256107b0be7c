"""Found names against published lists, official areas and earlier snapshots."""
