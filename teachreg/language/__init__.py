"""Number formats, text widths and the catalogue of messages."""
