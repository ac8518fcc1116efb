"""Drawing cards and positions, with no widgets."""
