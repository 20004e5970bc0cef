"""Coursework: hand out an assignment and grade it. Students need only `personal` and `checks`."""
