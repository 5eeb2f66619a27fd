"""The frames of a GIF. What stills share is drawn once: a backdrop, and a front over the changes."""

import io
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import chain
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

import numpy as np
import pandas as pd
from PIL import Image

# In a still, the children of the stage and of a place stand side by side: svg > page > stage > place.
SIDE_BY_SIDE = (2, 3)  # their depths
COLOURS, EXACT = 255, 40  # in a GIF, which needs one more for "as in the last frame"; and kept as they are
Stack = tuple[str, ...]  # SVGs that give back a still when they are laid on white paper, the lowest first


def layers(stills: Iterable[str]) -> list[Stack]:
    """A stack for each still, all of one size."""
    roots = [_parsed(svg) for svg in stills]
    tallest = max(roots, key=lambda root: float(root.attrib["height"]))
    alike = defaultdict(list)
    for root in roots:
        root.attrib.update(tallest.attrib)
        alike[_layout(root)].append(root)
    stacks: dict[Element, Stack] = {}
    for group in alike.values():
        style = group[0][0]
        for root in group:
            del root[0]
        backdrop = _written(_take_shared(group, 0, from_front=False), style)
        front = _written(_take_shared(group, 0, from_front=True), style)
        stacks |= {root: (backdrop, _written(root, style), front) for root in group}
    return [stacks[root] for root in roots]


def _layout(root: Element) -> tuple[str | None, ...]:
    """Where the places and their blocks stand. Stills that differ in this have little in common."""
    return tuple(node.get("transform") for node in [*root.findall("g/g/g"), *root.findall("g/g/g/g")])


def _parsed(svg: str) -> Element:
    """With plain tags, as ElementTree would prefix each, and without its paper, whose height may change."""
    root = fromstring(svg)
    root.set("xmlns", root.tag[1:].partition("}")[0])
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
    _, page = root
    page.remove(page[0])
    return root


def _take_shared(groups: list[Element], depth: int, from_front: bool) -> Element:
    """Move out the marks that every group has, from one end up to the first that changes."""
    shared = Element(groups[0].tag, groups[0].attrib)
    order = slice(None, None, -1 if from_front else 1)
    for marks in zip(*(group[order] for group in groups), strict=False):
        first = marks[0]
        if all(_is_same(first, mark) for mark in marks):
            shared.append(first)
            for group, mark in zip(groups, marks, strict=True):
                group.remove(mark)
            continue
        # A group with a style of its own may be see-through as a whole, so it stays in one piece.
        is_plain = depth == 0 or not first.attrib.keys() & {"class", "opacity", "style"}
        is_alike = all((mark.tag, mark.attrib) == (first.tag, first.attrib) for mark in marks)
        if first.tag in ("g", "svg") and is_plain and is_alike:
            shared.append(_take_shared(list(marks), depth + 1, from_front))
        if depth not in SIDE_BY_SIDE:
            break
    shared[:] = shared[order]
    return shared


def _written(root: Element, style: Element) -> str:
    _bound_windows(root)
    root.insert(0, style)
    return tostring(root, "unicode")


def _bound_windows(root: Element) -> None:
    """Tilted marks reach far behind their window, and resvg paints all of them before it clips.

    A filter that does nothing keeps the painting near the window.
    """
    for k, window in enumerate([node for node in root.iter("svg") if "viewBox" not in node.attrib]):
        if not any("rotate" in node.get("transform", "") for node in window.iter()):
            continue
        box = {side: str(float(window.attrib[side]) + 4) for side in ("width", "height")}
        limit = Element("filter", box, id=f"window{k}", x="-2", y="-2", filterUnits="userSpaceOnUse")
        SubElement(limit, "feOffset", {"color-interpolation-filters": "sRGB"})
        marks = Element("g", filter=f"url(#window{k})")
        marks.extend(window)
        window[:] = [limit, marks]


def _is_same(a: Element, b: Element) -> bool:
    own = [(node.tag, node.attrib, node.text, node.tail, len(node)) for node in (a, b)]
    return own[0] == own[1] and all(map(_is_same, a, b))


def frames_of(stacks: list[Stack], draw: Callable[[list[str]], Iterable[bytes]]) -> list[Image.Image]:
    """The frames, all in one palette. `draw` turns SVGs into PNGs."""
    # Most pixels repeat their neighbour, so a frame is kept as runs: a colour and a length for each.
    colours, lengths = [], []
    for frame in _laid(stacks, draw):
        pixels = np.frombuffer(frame.tobytes(), np.uint32)
        starts = np.flatnonzero(np.append(True, pixels[1:] != pixels[:-1]))
        colours.append(pixels[starts])
        lengths.append(np.diff(starts, append=len(pixels)).astype(np.int32))
    codes, palette = _palette(np.concatenate(colours), np.concatenate(lengths))
    ends = np.cumsum([len(runs) for runs in lengths])
    frames = []
    for own, runs in zip(np.split(codes, ends[:-1]), lengths, strict=True):
        frames.append(Image.frombytes("P", frame.size, np.repeat(own, runs).tobytes()))
        frames[-1].putpalette(palette)
    return frames


def _laid(stacks: list[Stack], draw: Callable[[list[str]], Iterable[bytes]]) -> Iterator[Image.Image]:
    """Each SVG is drawn once, and kept until its last use."""
    uses = Counter(chain.from_iterable(stacks))
    pngs, kept = iter(draw(list(uses))), {}

    def sheet(svg: str) -> Image.Image:
        if svg not in kept:
            kept[svg] = Image.open(io.BytesIO(next(pngs)))
        uses[svg] -= 1
        return kept[svg] if uses[svg] else kept.pop(svg)

    for stack in stacks:
        sheets = list(map(sheet, stack))
        yield reduce(Image.alpha_composite, sheets, Image.new("RGBA", sheets[0].size, "white"))
    next(pngs, None)  # so that a progress bar ends


def _palette(colours: np.ndarray, areas: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Each colour's place in the palette, and the palette. The eye would see a change in a large area."""
    which, distinct = pd.factorize(colours)
    rgb = distinct.view(np.uint8).reshape(-1, 4)[:, :3]
    widest = np.argsort(-np.bincount(which, areas))[:EXACT]
    near = Image.fromarray(rgb[None]).quantize(
        COLOURS - EXACT, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
    )
    places = np.asarray(near)[0] + np.uint8(len(widest))
    places[widest] = np.arange(len(widest))
    return places[which], rgb[widest].ravel().tolist() + (near.getpalette() or [])[: 3 * (COLOURS - EXACT)]
