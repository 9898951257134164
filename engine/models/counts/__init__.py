"""Models that count the pairs of a text first, and make vectors from the table."""
