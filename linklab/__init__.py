"""The course's machinery: its lessons, exercises, coursework and command."""
