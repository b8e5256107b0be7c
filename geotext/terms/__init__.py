"""Where words and phrases are used: their statistics, their density, and what is typical of a spot."""
