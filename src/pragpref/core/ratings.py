"""What a model of options that are texts remembers: how to rate new ones, and what it found."""

from pydantic import BaseModel, ConfigDict, FiniteFloat


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Head(_Stored):
    """A linear predictor of one feature, from a text's style measures and its encoder's vector."""

    coefficients: list[FiniteFloat]
    intercept: FiniteFloat


class ExamplePair(_Stored):
    """The beginnings of two texts, of which the first won for this feature."""

    chosen: str
    rejected: str


class RatingCheck(_Stored):
    """Whether a feature's ratings follow what raters say, on votes that didn't train them.

    Attributes:
        cited: The share of the reasons that cite the feature.
        agreement: The chance that a vote which cites it has a larger lead on it than one which
            doesn't (the area under the ROC curve). None with too few citations.
        length_agreement: The same for the lead in length, taken whichever way is higher.
        trusted: Whether it is measured, or its agreement is clearly above length's.
    """

    feature: str
    cited: float
    agreement: float | None = None
    length_agreement: float | None = None
    trusted: bool = False
    example: ExamplePair | None = None


class TextFindings(_Stored):
    """What a fit on texts shows besides its weights.

    Attributes:
        length_share: How much of the variance of the reward's lead is the lead in length.
        length_cited: The share of the reasons that cite length, if the schema has it.
    """

    checks: list[RatingCheck]
    length_share: float
    length_cited: float | None

    @property
    def untrusted(self) -> list[str]:
        return [check.feature for check in self.checks if not check.trusted]


class Rater(_Stored):
    """How texts get their values.

    Attributes:
        measured: The features that are counted from a text.
        rated: The features that heads or an LLM judge.
        heads: One for each rated feature, or none if an LLM rates them.
        llm: That LLM's backend and model.
        shortcuts: Phrases that are taken out of each text first.
        findings: What the fit showed.
    """

    measured: list[str]
    rated: list[str]
    heads: list[Head] = []
    llm: tuple[str, str | None] | None = None
    shortcuts: list[str] = []
    findings: TextFindings | None = None
