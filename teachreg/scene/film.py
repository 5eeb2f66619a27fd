"""The frames of a GIF. What all the stills share is drawn once, as a backdrop."""

import io
from collections.abc import Iterable
from xml.etree.ElementTree import Element, fromstring, tostring

import numpy as np
import pandas as pd
from PIL import Image

# In a still, the children of the stage and of a place stand side by side: svg > page > stage > place.
SIDE_BY_SIDE = (2, 3)  # their depths
COLOURS, EXACT = 255, 40  # in a GIF, which needs one more for "as in the last frame"; and kept as they are


def layers(stills: Iterable[str]) -> tuple[str, list[str]]:
    """The backdrop, and for each still the SVG that gives it back when both are laid on white paper."""
    roots = [_parsed(svg) for svg in stills]
    backdrop = _take_shared(roots, 0)
    for root in roots:
        root.insert(0, backdrop[0])  # the stylesheet
    return tostring(backdrop, "unicode"), [tostring(root, "unicode") for root in roots]


def _parsed(svg: str) -> Element:
    """With plain tags, as ElementTree would prefix each, and without its paper, whose height may change."""
    root = fromstring(svg)
    root.set("xmlns", root.tag[1:].partition("}")[0])
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
    _, page = root
    page.remove(page[0])
    return root


def _take_shared(groups: list[Element], depth: int) -> Element:
    """Move out the marks that every group has, up to the first that changes: later ones may lie over it."""
    shared = Element(groups[0].tag, groups[0].attrib)
    for marks in list(zip(*groups, strict=False)):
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
            shared.append(_take_shared(list(marks), depth + 1))
        if depth not in SIDE_BY_SIDE:
            break
    return shared


def _is_same(a: Element, b: Element) -> bool:
    own = [(node.tag, node.attrib, node.text, node.tail, len(node)) for node in (a, b)]
    return own[0] == own[1] and all(map(_is_same, a, b))


def frames_of(backdrop: bytes, *changes: bytes) -> list[Image.Image]:
    """Each PNG laid over the backdrop, all of one size and in one palette."""
    pictures = [Image.open(io.BytesIO(data)) for data in changes]
    size = pictures[0].width, max(picture.height for picture in pictures)
    paper = Image.new("RGBA", size, "white")
    paper.alpha_composite(Image.open(io.BytesIO(backdrop)))
    # Most pixels repeat their neighbour, so a frame is kept as runs: a colour and a length for each.
    colours, lengths = [], []
    for picture in pictures:
        frame = paper.copy()
        frame.alpha_composite(picture)
        picture.close()
        pixels = np.frombuffer(frame.tobytes(), np.uint32)
        starts = np.flatnonzero(np.append(True, pixels[1:] != pixels[:-1]))
        colours.append(pixels[starts])
        lengths.append(np.diff(starts, append=len(pixels)).astype(np.int32))
    codes, palette = _palette(np.concatenate(colours), np.concatenate(lengths))
    ends = np.cumsum([len(runs) for runs in lengths])
    frames = []
    for own, runs in zip(np.split(codes, ends[:-1]), lengths, strict=True):
        frames.append(Image.frombytes("P", size, np.repeat(own, runs).tobytes()))
        frames[-1].putpalette(palette)
    return frames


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
