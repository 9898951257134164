"""What is open and chosen, as plain data that outlives the widgets."""
