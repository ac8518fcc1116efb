"""Games, positions and deals as text and files, in our forms and in other programs'."""
