"""Chinese wraps by its own rules, and a letter that no font has is never drawn as a box."""

import io
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

import teachreg as tr
from teachreg.classroom.prose import Prose
from teachreg.language.messages import in_language
from teachreg.language.width import width_of, wrapped
from teachreg.scene import fonts
from teachreg.scene.export import png
from teachreg.scene.lettering import label
from teachreg.scene.markup import by, longest
from teachreg.scene.picture import Picture
from teachreg.scene.plots import text as plot_text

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


def test_a_line_break_in_chinese_prose_adds_no_space(tmp_path):
    markdown = "误差\n下降，\n`weight` 和\nyear\nboth\n\n```\n甲\n乙\n```"
    page = Prose(tmp_path, set()).html(markdown, {})
    assert page.p.text == "误差下降，weight 和\nyear\nboth"
    assert "甲\n乙" in page.pre.text


PLOTS = {
    "residuals": lambda data: tr.linear_regression("mpg ~ .", data).plot(),
    "pairs": lambda data: tr.correlations(data).plot(),
    "curve": lambda data: tr.plot_curve(tr.linear_regression("mpg ~ .", data)),
}
no_glyph_warning = pytest.mark.filterwarnings("error:Glyph")


def words_in(plot, data):
    figure = np.ravel(PLOTS[plot](data))[0].figure
    figure.draw_without_rendering()
    plt.close(figure)
    return [text.get_text() for text in figure.findobj(Text)]


@pytest.fixture
def with_gap(cars):
    """Every plot of it has words of our own."""
    return cars[["mpg", "weight", "year"]].assign(year=cars.year.where(np.arange(len(cars)) > 0))


@no_glyph_warning
@pytest.mark.parametrize("plot", PLOTS)
def test_without_a_font_a_plot_is_in_english_and_says_so_once(no_fonts, with_gap, plot, capsys):
    plot_text._tell_once.cache_clear()
    with in_language("zh"):
        first, second = words_in(plot, with_gap), words_in(plot, with_gap)
    assert first == second == words_in(plot, with_gap)
    assert capsys.readouterr().err.count("fonts-noto-cjk") == 1


@no_glyph_warning
@pytest.mark.parametrize("plot", ["pairs", "curve"])
def test_without_a_font_a_name_in_a_plot_gets_a_message(no_fonts, with_gap, plot, capsys):
    assert "??" in words_in(plot, with_gap.rename(columns={"weight": "车重"}))
    assert "shows ? for each" in capsys.readouterr().err


def test_without_a_font_a_mistake_is_still_in_chinese(no_fonts):
    with in_language("zh"), pytest.raises(TypeError, match="模型"):
        tr.plot_curve(3)


@needs_chinese_font
@no_glyph_warning
@pytest.mark.parametrize("plot", PLOTS)
def test_with_a_font_a_plot_is_in_chinese(with_gap, plot, capsys):
    with in_language("zh"):
        words = words_in(plot, with_gap)
    assert any("一" <= letter <= "鿿" for letter in "".join(words))
    assert capsys.readouterr().err == ""
