"""The widgets: each turns a result into a scene."""
