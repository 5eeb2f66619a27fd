"""Scenes, and the three ways to show one: live, still and saved. Knows no statistics."""
