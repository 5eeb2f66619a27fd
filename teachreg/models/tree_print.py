"""A tree as rpart prints it."""

import numpy as np
import pandas as pd

from ..data.design import Design
from ..data.gaps import costly, where
from ..language.messages import say, say_counted
from ..language.numbers import r_column

MAX_PRINTED = 1_000  # nodes
LEAF_NAME = "<leaf>"


def printed(all_nodes: pd.DataFrame, design: Design) -> str:
    nodes, lines = all_nodes.head(MAX_PRINTED), _heading(design)
    width = len(str(nodes.index.max()))
    values = _classes(nodes, design.classes) if design.classes else r_column(nodes.value)
    for node, risk, value in zip(nodes.itertuples(), r_column(nodes.deviance), values, strict=True):
        indent = "  " * (node.Index.bit_length() - 1)
        star = " *" if node.variable == LEAF_NAME else ""
        lines.append(f"{indent}{node.Index:>{width}}) {node.rule} {node.n} {risk} {value}{star}")
    if more := len(all_nodes) - len(nodes):
        lines.append(
            say_counted(
                "… and {n} more node: see .nodes, or prune the tree",
                "… and {n} more nodes: see .nodes, or prune the tree",
                more,
            )
        )
    if costly(design.n, design.n_dropped):
        lines += ["", say("Missing values: {columns}.", columns=where(design.gaps))]
    return "\n".join(lines)


def _heading(design: Design) -> list[str]:
    rows = f"n= {design.n}"
    if design.n_dropped:
        noun = "observation" if design.n_dropped == 1 else "observations"
        rows = f"n={design.n} ({design.n_dropped} {noun} deleted due to missingness)"  # untranslated
    columns = "loss, yval, (yprob)" if design.classes else "deviance, yval"  # untranslated
    return [rows, "", f"node), split, n, {columns}", "      * denotes terminal node", ""]  # untranslated


def _classes(nodes: pd.DataFrame, classes: list[str]) -> list[str]:
    """Each node's commonest class, and then all the classes' shares."""
    shares = nodes.iloc[:, -len(classes) :].to_numpy()
    decimals = max(7, len(r_column(np.unique(shares))[0]) - len("0."))
    written = np.char.mod(f"%.{decimals}f" if len(classes) < 5 else "%.2g", shares)
    return [f"{classes[k]} ({' '.join(row)})" for k, row in zip(shares.argmax(axis=1), written, strict=True)]
