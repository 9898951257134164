"""What the cards that ask questions have in common."""
