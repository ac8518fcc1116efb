"""A tournament of students' strategies, each in a process of its own."""
