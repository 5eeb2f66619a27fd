"""The pictures of a tree that several widgets share."""
