"""TreePruning."""
