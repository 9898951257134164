"""What a run means: reasons, maps, comparisons and scores."""
