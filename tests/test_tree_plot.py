"""A tree's picture says what its table of nodes says."""

import io
from base64 import b64decode
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from PIL import Image

import teachreg as tr

from .samples.frames import PRICE, data
from .screen import rounds_to
from .test_fonts import needs_chinese_font

SVG = "{http://www.w3.org/2000/svg}"


def boxes(picture):
    """The three labels of each box, by the node's number."""
    groups = ElementTree.fromstring(picture.svg).iter(f"{SVG}g")
    cards = (g for g in groups if any(part.get("class") == "tr-card" for part in g))
    labels = ([text.text for text in card.findall(f"{SVG}text")] for card in cards)
    return {int(number): (value, facts) for number, value, facts in labels}


def words(picture):
    return [text.text for text in ElementTree.fromstring(picture.svg).iter(f"{SVG}text")]


@pytest.mark.parametrize("cp", [0.9, 0.01, 0.001])
def test_every_node_has_its_box_and_every_split_its_question(cars, cp):
    tree = tr.decision_tree("mpg ~ . - origin", cars, cp=0.001).prune(cp)
    picture = tree.plot()
    assert list(boxes(picture)) == list(tree.nodes.index)
    for number, (value, facts) in boxes(picture).items():
        assert rounds_to(tree.nodes.value[number], Decimal(value))
        assert facts.split()[1] == str(tree.nodes.n[number])
    asked = [word for word in words(picture) if word in cars.columns]
    assert asked == [name for name in tree.nodes.variable if name != "<leaf>"]


def test_classes_are_named_in_the_boxes_and_the_key(penguins):
    tree = tr.decision_tree("species ~ .", penguins)
    assert [value for value, _ in boxes(tree.plot()).values()] == list(tree.nodes.value)
    assert words(tree.plot())[-3:] == ["Adelie", "Chinstrap", "Gentoo"]


def test_a_tree_of_a_forest_has_a_picture_too(cars):
    tree = tr.random_forest("mpg ~ .", cars, trees=2, maxdepth=5).trees[1]
    assert set(boxes(tree.plot())) == set(tree.nodes.index)


@needs_chinese_font
def test_it_shows_in_a_notebook_and_saves_with_labels_as_text(tmp_path):
    homes = data()["names"][0]
    picture = tr.decision_tree(f"城市 ~ {PRICE}", homes).plot()
    bundle, _ = picture._repr_mimebundle_()
    assert Image.open(io.BytesIO(b64decode(bundle["image/png"]))).width == 2 * picture.width
    assert picture.save(tmp_path / "new" / "tree.PNG").read_bytes() == b64decode(bundle["image/png"])
    assert picture.save(tmp_path / "tree.svg").read_text("utf-8") == picture.svg
    assert "<b>$x$</b>" in words(picture)


def test_importance_is_the_gain_of_the_only_feature_and_a_copy(cars):
    tree = tr.decision_tree("mpg ~ weight", cars)
    gain = tree.nodes.deviance[1] - tree.nodes.query("variable == '<leaf>'").deviance.sum()
    edited = tree.importance
    edited["weight"] = 0
    assert tree.importance.to_dict() == pytest.approx({"weight": gain})
    assert tree.prune(1).importance.to_dict() == {"weight": 0}
