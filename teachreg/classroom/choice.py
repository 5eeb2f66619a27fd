"""A question whose answer is one or more letters. The notebook has its text, and this has the replies."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any
from unicodedata import normalize

from ..errors import InputError, InputTypeError
from ..language.messages import commas, say, sentences
from .exercise import checked_hints
from .verdict import Verdict

LETTERS = "abcdefgh"


@dataclass(frozen=True, eq=False)
class Choice:
    name: str
    right: str  # letters, in order
    several: bool
    replies: Mapping[str, str]  # for each wrong letter
    why: str
    hints: Sequence[str]
    from_the_course: bool = False

    @property
    def letters(self) -> str:
        return "".join(sorted({*self.right, *self.replies}))

    @property
    def code(self) -> str:
        return f'{self.name} = "{self.right}"'

    def worded(self, text: str) -> str:
        return say(text) if self.from_the_course else text

    def answers(self) -> Iterator[str]:
        """Every answer that a student could give."""
        for size in range(1, len(self.letters) + 1 if self.several else 2):
            yield from map("".join, combinations(self.letters, size))

    def mark(self, answer: Any) -> Verdict:
        chosen = _letters(answer)
        if not chosen or not set(chosen) <= set(self.letters):
            return Verdict("wrong", self._how_to_answer())
        if chosen == self.right:
            return Verdict("right", sentences(say("Right."), self.worded(self.why)))
        if len(chosen) > 1 and not self.several:
            return Verdict("wrong", say("Only one option is right. Choose one."))
        wrong = [letter for letter in chosen if letter in self.replies]
        if not wrong:
            return Verdict("wrong", say("Not yet. What you chose is right, but there is more to choose."))
        replies = tuple(f"({letter}) {self.worded(self.replies[letter])}" for letter in wrong)
        # One reply at a time, or choosing everything would list the right options.
        return Verdict("wrong", sentences(say("Not yet."), replies[0]), replies)

    def _how_to_answer(self) -> str:
        blanks = {"name": self.name, "letters": commas(self.letters)}
        if self.several:
            return say(
                'Choose from {letters}, and write the letters in quotes, as in {name} = "ab".', **blanks
            )
        return say('Choose from {letters}, and write the letter in quotes, as in {name} = "a".', **blanks)


def _letters(answer: Any) -> str:
    """The letters in order, from "ac", "A, C", "(a) and (c)" or ["a", "c"]. Anything else gives ""."""
    parts = list(answer) if isinstance(answer, list | tuple | set | frozenset) else [answer]
    if not all(isinstance(part, str) for part in parts):
        return ""
    letters = re.sub(r"\band\b|\W", "", normalize("NFKC", " ".join(parts)).casefold())
    return "".join(sorted(set(letters)))


def single_choice(
    name: str, *, right: str, replies: Mapping[str, str], why: str = "", hints: Sequence[str] = ()
) -> Choice:
    """A question with one right option. The options are lettered a, b, c, ... in the notebook's text.

    `replies` has a reply for each wrong letter, and `why` follows the right one.
    """
    choice = _checked(name, right, replies, why, hints, several=False)
    if len(choice.right) > 1:
        raise InputError(say("{name} has several right letters. Use multiple_choice.", name=name))
    return choice


def multiple_choice(
    name: str,
    *,
    right: str | Sequence[str],
    replies: Mapping[str, str],
    why: str = "",
    hints: Sequence[str] = (),
) -> Choice:
    """A question where the student must choose every right option, as in right="ac", and no other."""
    return _checked(name, right, replies, why, hints, several=True)


def _checked(name: str, right: Any, replies: Any, why: str, hints: Sequence[str], several: bool) -> Choice:
    if not (isinstance(name, str) and name.isidentifier()):
        raise InputError(
            say('The name comes first, and is that of the student\'s variable, such as "best_model".')
        )
    if not (isinstance(replies, Mapping) and all(isinstance(r, str) and r for r in replies.values())):
        raise InputTypeError(say('replies maps each wrong letter to a reply, as in {"a": "Look again."}.'))
    choice = Choice(name, _letters(right), several, {_letters(k): r for k, r in replies.items()}, why, hints)
    named = sorted([*choice.right, *map(_letters, replies)])
    if not choice.right or len(named) < 2 or named != list(LETTERS[: len(named)]):
        raise InputError(
            say(
                "The options of {name} are {letters}. Letter them from a up to at most h, and put each one "
                "either in right or in replies.",
                name=name,
                letters=commas(named),
            )
        )
    checked_hints(hints)
    return choice
