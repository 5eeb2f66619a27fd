"""Chinese wraps by its own rules, and a letter that no font has is never drawn as a box."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import teachreg as tr
from teachreg.language.messages import in_language
from teachreg.language.width import width_of, wrapped
from teachreg.scene import fonts
from teachreg.scene.export import png
from teachreg.scene.lettering import label
from teachreg.scene.markup import by, longest
from teachreg.scene.picture import Picture

needs_chinese_font = pytest.mark.skipif(bool(fonts.fonts_for("残差", [])[1]), reason="no Chinese font")
SENTENCE = "第 3 步（共 392 行）：去掉“weight”后，误差下降了 12.5%，约为 4 倍。真的吗？是的……《回归》、“树”。"


@pytest.fixture
def no_fonts(monkeypatch):
    monkeypatch.setattr(fonts, "FOLDERS", [])


@pytest.mark.parametrize("room", range(80, 330, 7))
def test_chinese_wraps_by_its_rules(room):
    lines = wrapped(SENTENCE, room, 12)
    assert "".join(lines).replace(" ", "") == SENTENCE.replace(" ", "")
    for line in lines:
        assert line[0] not in "，。、：？）”》%…" and line[-1] not in "（“《"
        assert width_of(line) <= room
    for whole in ("第 3 步", "392 行", "12.5%", "4 倍", "weight"):
        assert any(whole in line for line in lines)


def test_english_wraps_at_any_space():
    assert wrapped("mpg ~ . (392 rows)", 1, 12) == ["mpg", "~", ".", "(392", "rows)"]


def test_a_chinese_character_takes_the_room_of_two_letters():
    assert longest(by("step", ["R² 0.7371", "误差不再下降"])) == "误差不再下降"


@pytest.mark.parametrize("name", ["车重", "น้ำหนัก", "वज़न"])
def test_without_a_font_nothing_is_written(no_fonts, cars, name, tmp_path):
    data = cars[["mpg", "weight"]].rename(columns={"weight": name})
    widget, tree = tr.FitLine("mpg ~ .", data), tr.decision_tree("mpg ~ .", data).plot()
    for picture, file in ((widget, "a.png"), (widget, "a.gif"), (tree, "a.png")):
        with pytest.raises(fonts.NoFontError, match=f"{min(name)}.*fonts-noto-cjk"):
            picture.save(tmp_path / "new" / file)
    assert not list(tmp_path.iterdir())


def test_without_a_font_a_viewer_gets_svg(no_fonts, cars):
    with in_language("zh"):
        widget, tree = tr.FitLine("mpg ~ weight", cars), tr.decision_tree("mpg ~ weight", cars).plot()
    bundle, _ = widget._repr_mimebundle_()
    assert "image/png" not in bundle and "data:image/svg+xml" in bundle["text/html"]
    assert tree._repr_mimebundle_()[0] == {"image/svg+xml": tree.svg}


def test_an_svg_has_the_language_that_it_was_drawn_in(cars, tmp_path):
    with in_language("zh"):
        widget, tree = tr.FitLine("mpg ~ weight", cars), tr.decision_tree("mpg ~ weight", cars).plot()
    for picture in (widget, tree):
        svg = ElementTree.parse(picture.save(tmp_path / "a.svg")).getroot()
        assert svg.get("{http://www.w3.org/XML/1998/namespace}lang") == "zh-CN"


@needs_chinese_font
def test_a_png_draws_chinese_as_wide_as_it_was_measured():
    def ink(text):
        svg = Picture.of("", 200, 20, label(text, 0, 15, anchor="start")).svg
        return np.asarray(Image.open(io.BytesIO(png(svg, 4))).convert("L")) < 128

    assert np.ptp(np.flatnonzero(ink("回" * 12).any(axis=0))) / 4 == pytest.approx(width_of("回" * 12), abs=4)
    assert (ink("残差") != ink("杠杆")).any()  # boxes would be alike
