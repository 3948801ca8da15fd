"""Where word vectors come from: tables in memory, files, the Hub, or training."""
