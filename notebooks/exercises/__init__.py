"""The course's exercises: for each lesson, checks in a .py file and solutions in a .md file."""
