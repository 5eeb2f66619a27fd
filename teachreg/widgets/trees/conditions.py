"""A tree's conditions as text, such as "weight < 2764.5"."""

from ...language.width import brief
from ...models.tree_conditions import Condition
from ...models.tree_drawing import comparison


def rule(condition: Condition) -> str:
    """Short enough to stand in a sentence."""
    return f"{brief(condition.feature.name)} {brief(' '.join(comparison(condition)))}"
