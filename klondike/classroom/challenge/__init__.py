"""People against programs: everyone plays the same deals by hand."""
