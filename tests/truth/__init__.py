"""What each widget says and shows, against values that are worked out another way."""
