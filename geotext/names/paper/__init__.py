"""The method and experiment of McKenzie, Liu, Hu and Lee (2018)."""
