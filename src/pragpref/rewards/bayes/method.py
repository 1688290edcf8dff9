"""`bayes` as a `Learner`: its inference, with its training and storage."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from pragpref.core.choice import Choice
from pragpref.rewards.bayes.learner import Learner
from pragpref.rewards.bayes.storage import State, read_state
from pragpref.rewards.bayes.training import train
from pragpref.rewards.bayes.wording import Worded
from pragpref.rewards.design import Design
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.learner import ReasonVectors
from pragpref.rewards.people import People, independent_answers
from pragpref.rewards.reason_check import ReasonCheck
from pragpref.rewards.settings import FitSettings


@dataclass(frozen=True)
class BayesLearner(Learner):
    """See `pragpref.rewards.learner.Learner`."""

    check: ReasonCheck | None = None

    @classmethod
    def train(
        cls,
        people: People,
        encoding: Encoding,
        settings: FitSettings,
        vectors: ReasonVectors | None,
    ) -> tuple[Self, People]:
        people = list(map(independent_answers, people))
        design = Design.measured(encoding, [choice for own in people for choice in own])
        found, people, check = train(people, design, settings, vectors)
        learned = found.covariates, found.population, found.trust, found.wording
        return cls(design, settings, *learned, check=check), people

    def prepare(self, answers: Sequence[Choice], vectors: ReasonVectors | None) -> list[Choice]:
        if vectors and self.wording:
            answers = [
                each if isinstance(each, Worded) else attached
                for each, attached in zip(
                    answers, self.wording.attach(answers, vectors), strict=True
                )
            ]
        return independent_answers(answers)

    def renewed(self, people: People) -> Self:
        return self

    def state(self) -> dict[str, Any]:
        design = self.design.model_dump(exclude={"domain", "scaling"})
        learned = {key: getattr(self, key) for key in ("covariates", "population", "trust")}
        state = State.model_construct(design=design, wording=self.wording, **learned)
        return state.model_dump(mode="json", exclude_none=True)

    @classmethod
    def from_state(cls, state: dict[str, Any], encoding: Encoding, settings: FitSettings) -> Self:
        design, found = read_state(state, encoding)
        return cls(design, settings, found.covariates, found.population, found.trust, found.wording)

    def read_answer(self, record: dict[str, Any]) -> Choice:
        if "shift" not in record:
            return Choice.model_validate(record)
        choice = Worded.model_validate(record)
        if not self.wording or len(choice.shift) != len(self.wording.columns):
            raise ValueError("an answer's `shift` does not fit the model's `wording`")
        return choice
