"""Students' copies of the lessons, and how they are brought up to date."""
