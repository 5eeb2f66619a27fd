"""The quiz that asks for each round's move before showing it."""

from ...language.messages import message, say, sentences
from ...language.width import width_of
from ...models.rounds import Candidate, Round, as_good_as_best, off_by, redundant
from ...scene.controls import button, menu
from ...scene.markup import Markup, by, el, space
from ...scene.quiz import Guess, Question
from .readings import Readings

ROW, PADDING = 66, 1.75  # in em: the prompt's room for buttons, and what each needs beside its words


class Move(Question):
    """A button for each move, or a menu if they are more than one row of buttons."""

    def asking(self) -> Markup:
        if sum(width_of(guess.text, 1) + PADDING for guess in self.guesses) <= ROW:
            return super().asking()
        chosen = f"move{self.step}"
        commit = by(chosen, map(self.commit, range(len(self.guesses))))
        chooser = el(
            "div.bar",
            menu(say("Move"), chosen, [guess.text for guess in self.guesses]),
            button(say("This is my guess"), data_set=commit, data_once=""),
        )
        unanswered = el("div", el("b.yours", say("Your turn.")), space(), self.text, chooser)
        return by(self.axis, [unanswered, Question(self.step, self.text, ()).asking()])


def questions(read: Readings, decided: int) -> list[Question]:
    """One for each round that has a move to make, after those that the user has `decided`."""
    return [
        Move(
            step,
            say("What does round {round} do?", round=step + 1),
            [_guess(read, made, move) for move in [*made.candidates, made.current]],
        )
        for step, made in enumerate(read.result.search)
        if made.candidates and step >= decided
    ]


def _guess(read: Readings, made: Round, move: Candidate) -> Guess:
    text = read.about(made, move, message("add {term}"), message("drop {term}"), message("stop"))
    return Guess(text, as_good_as_best(made, move), off_by(made, move), _verdict(read, made, move))


def _verdict(read: Readings, made: Round, move: Candidate) -> str:
    best, decimals = made.best, read.decimals_apart((move, made.best))
    score = read.score(move, decimals)
    gives = say("That gives {criterion} {score}.", criterion=read.criterion, score=score)
    if move is best:
        return gives
    if as_good_as_best(made, move):
        return read.about(
            made,
            best,
            add=message(
                "That gives {criterion} {score}, and so does adding {term}, which the search chooses."
            ),
            drop=message(
                "That gives {criterion} {score}, and so does dropping {term}, which the search chooses."
            ),
            stop=message("That gives {criterion} {score}, and so does stopping, which the search chooses."),
            score=score,
        )
    if redundant(made, best):
        first = say(
            "But a feature that adds nothing to the others goes first: drop {term}.", term=read.term(best)
        )
        return sentences(gives, first)
    better = read.about(
        made,
        best,
        add=message("The best is to add {term}, for {score}."),
        drop=message("The best is to drop {term}, for {score}."),
        stop=message("The best is to stop, for {score}."),
        score=read.score(best, decimals),
    )
    return sentences(gives, better)
