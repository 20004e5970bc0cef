"""How an exercise checks an answer, and gives hints and its solution."""
