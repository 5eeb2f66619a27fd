"""Lessons, exercises, grading and handouts."""
