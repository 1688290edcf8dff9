"""What every way of learning weights provides, so that the rest need not know which it has.

To add a learner, write a class with the members of `Learner`, as `paper/learner.py` does. Then
name it in `Method` in `settings.py`, and in `learner_class` in `learners.py`. The tests in
`tests/rewards/test_learners.py` run on every method.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from pragpref.core.choice import Choice
from pragpref.rewards.arrays import Array, Flags
from pragpref.rewards.design import Design
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.people import People
from pragpref.rewards.samples import PosteriorSamples
from pragpref.rewards.settings import FitSettings


class ReasonVectors(NamedTuple):
    """An encoder's unit vectors.

    Attributes:
        encoder: Its name.
        columns: [columns, width]: those of the descriptions of the encoding's columns.
        reasons: For each reason's text, each of its sentences with its vector.
    """

    encoder: str
    columns: Array
    reasons: Mapping[str, Mapping[str, Array]]


class PersonFits(NamedTuple):
    """What was learned of each of some people.

    Attributes:
        weights: [people, terms]: the coefficients on the design's rows.
        converged: [people]: whether the search for them converged.
        careless: [people]: the probability that the person answered at random or by position.
        posterior: If there is just one person, a learner may give theirs, which is asked for next.
        error_of_mean: With several, it may likewise give its `error_of_mean` for them.
    """

    weights: Array
    converged: Flags
    careless: Array
    posterior: PosteriorSamples | None = None
    error_of_mean: PosteriorSamples | None = None


class Learner(Protocol):
    """All that is known of people in general, and the way from one's answers to their weights.

    It is immutable, and holds no one's answers. `people` has a list of answers for each person.
    """

    # Whether it weighs reasons as evidence. It is then given their vectors, where the parser has an
    # encoder, and each fit checks what the reasons were worth.
    weighs_reasons: ClassVar[bool]

    @property
    def design(self) -> Design:
        """Takes options to the rows that the weights multiply."""

    @property
    def settings(self) -> FitSettings:
        """What it was trained with."""

    @property
    def converged(self) -> bool:
        """Whether the search for what people share converged."""

    @property
    def has_intervals(self) -> bool:
        """False if each of its posteriors is a single point."""

    @property
    def encoder(self) -> str | None:
        """The name of the encoder whose vectors it has learned to read, if any."""

    @classmethod
    def train(
        cls,
        people: People,
        encoding: Encoding,
        settings: FitSettings,
        vectors: ReasonVectors | None,
    ) -> tuple[Self, People]:
        """A learner, and the same people's answers as they are to be stored and fitted."""

    def prepare(self, answers: Sequence[Choice], vectors: ReasonVectors | None) -> list[Choice]:
        """One person's stored answers and then their new ones, as they are to be stored."""

    def renewed(self, people: People) -> Self:
        """Itself, or a new learner if these people, who are everyone, have outgrown it."""

    def fit_people(self, people: People) -> PersonFits:
        """Each person's weights, which don't depend on who else is among `people`."""

    def posteriors(
        self, people: People, weights: Array, draws: int | None = None
    ) -> Iterator[tuple[int, PosteriorSamples]]:
        """Each person's position and posterior, in any order. `weights` become their means.

        `draws` is the most samples that each may have.
        """

    def error_of_mean(self, people: People) -> PosteriorSamples:
        """The posterior of the population's mean, less these people's estimate of it."""

    def newcomer(self, mean: Array, asked: Sequence[Choice] = ()) -> PosteriorSamples:
        """The prior of someone with no answers, given the others' `mean` and any facts `asked`."""

    def state(self) -> dict[str, Any]:
        """What a model file must hold of it, as JSON values with their own `version`."""

    @classmethod
    def from_state(cls, state: dict[str, Any], encoding: Encoding, settings: FitSettings) -> Self:
        """The learner in a `state` of any version. It raises ValueError if that is unusable."""

    def read_answer(self, record: dict[str, Any]) -> Choice:
        """A stored answer, with any fields that `prepare` added. It may raise ValueError."""
