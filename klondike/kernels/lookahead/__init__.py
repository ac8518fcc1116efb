"""Playing ahead on imagined deals."""
