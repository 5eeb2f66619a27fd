"""Draw the gallery's pictures from its own examples, and the README's animation."""

import re
from pathlib import Path
from typing import Any

DOCS = Path(__file__).parent

setup, *examples = re.findall(r"```python\n(.*?)```", (DOCS / "gallery.md").read_text("utf-8"), re.DOTALL)
names: dict[str, Any] = {}
exec(setup, names)
for example in examples:
    widget = eval(example, names)
    widget.save(DOCS / "pictures" / f"{type(widget).__name__}.svg")
names["tr"].GradientDescent("mpg ~ weight", names["cars"]).save(DOCS / "pictures" / "descent.gif")
