"""What comments say about films: their tone, the stars they suggest, and retold plots."""
