"""Write files whole or not at all: one cut short by a full disk would later pass for somebody's work."""

from pathlib import Path


def write_whole(files: dict[Path, bytes], folder: Path) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.partial")
        partial.write_bytes(content)
        partial.replace(path)
