"""A tree's conditions as text, such as "weight < 2764.5"."""

from ...language.width import brief
from ...models.tree_conditions import Condition


def comparison(condition: Condition) -> tuple[str, str]:
    """The sign and the value, as ("≥", "2764.5")."""
    feature, threshold = condition.feature, condition.threshold
    if threshold and not feature.levels:
        return "≥" if condition.above else "<", threshold.shown(feature)
    if threshold and len(feature.levels) > 2:  # ordered categories read best as "≤ M"
        return ">" if condition.above else "≤", feature.labels[int(threshold.at)]
    return "=", ", ".join(feature.labels[k] for k in condition.levels)


def rule(condition: Condition) -> str:
    """Short enough to stand in a sentence."""
    return f"{brief(condition.feature.name)} {brief(' '.join(comparison(condition)))}"
