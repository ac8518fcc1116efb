"""Everything that the kit says in more than one language."""
