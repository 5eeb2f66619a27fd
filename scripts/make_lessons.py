"""Write lessons/ from solutions/: blank the answers, run each notebook, and keep its outputs.

python scripts/make_lessons.py          # all of them
python scripts/make_lessons.py 02 glass # those whose names hold one of these words
"""

import os
import sys
from base64 import b64decode, b64encode
from io import BytesIO
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

from teachreg.classroom.course import notebooks
from teachreg.classroom.notebooks import student_copy

ROOT = Path(__file__).resolve().parents[1]


def smaller(png: str) -> str:
    """The picture in 256 colours, which is enough for a chart and a third of the size."""
    file = BytesIO()
    picture = Image.open(BytesIO(b64decode(png))).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "png", optimize=True)
    return b64encode(file.getvalue()).decode()


def make(name: Path) -> None:
    solved = nbformat.read(ROOT / "solutions" / name, 4)
    lesson, target = nbformat.from_dict(student_copy(solved)), ROOT / "lessons" / name
    target.parent.mkdir(parents=True, exist_ok=True)
    client = NotebookClient(lesson, record_timing=False, store_widget_state=False, coalesce_streams=True)
    client.execute(cwd=target.parent, env=os.environ | {"TQDM_DISABLE": "1"})
    lesson.metadata = solved.metadata
    for output in (output for cell in lesson.cells for output in cell.get("outputs", [])):
        if output.get("name") == "stderr":
            sys.exit(f"{name} printed a warning, which students would see too:\n{output.text}")
        if "image/png" in output.get("data", {}):
            output.data["image/png"] = smaller(output.data["image/png"])
    nbformat.write(lesson, target)


if __name__ == "__main__":
    for name in notebooks(ROOT / "solutions"):
        if any(word in name.name for word in sys.argv[1:] or [""]):
            print(name, flush=True)
            make(name)
