"""What a widget shows, as data and as still pictures. Nothing here knows of Jupyter."""
