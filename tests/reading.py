"""What the tests of read_table share."""

import ast
import re

import pytest

from teachreg import read_table


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        (tmp_path / "data.csv").write_bytes(text.encode(saved_as))
        return read_table(tmp_path / "data.csv", **options)

    return read


def remedies(read, text, **options):
    """The options that the message offers, as a student would copy them."""
    with pytest.raises(ValueError) as error:
        read(text, **options)
    offered = re.findall(r"""(\w+)=(\[.*?\]|"[^"]*"|'[^']*'|\w+)""", str(error.value))
    return [{name: ast.literal_eval(value)} for name, value in offered]
