"""What the reasons were worth, on choices that the fit had not seen."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from pragpref.core.errors import counted

Row = dict[str, Any]


class ReasonCheck(BaseModel):
    """Held-out picks, predicted without reasons and with them. Each pair is in that order.

    Attributes:
        people: How many people the picks came from.
        picks: How many were held out.
        log_loss: The mean of -log of a pick's chance.
        hit_rate: How often the likeliest alternative was picked.
        measure: The one that decides. The paper's methods have no calibrated log-loss.
        standard_error: Of the difference in that measure.
        worth_choices: How many more choices a person would have helped as much. None unless the
            reasons clearly help, and people have other choices to compare them with.
        worth_is_floor: Whether that is only the least that they are worth.
        scores: The rows of `validate`'s scores that all this comes from.
        calibration: Those of its calibration table.
    """

    model_config = ConfigDict(frozen=True)

    people: int
    picks: int
    log_loss: tuple[float, float]
    hit_rate: tuple[float, float]
    measure: Literal["log_loss", "hit_rate"] = "log_loss"
    standard_error: float
    worth_choices: float | None = None
    worth_is_floor: bool = False
    scores: list[Row] = Field([], repr=False)
    calibration: list[Row] = Field([], repr=False)

    @property
    def gain(self) -> float:
        """How much the reasons improved the `measure`."""
        without, given = getattr(self, self.measure)
        return float(without - given if self.measure == "log_loss" else given - without)

    @property
    def verdict(self) -> Literal["helped", "hurt", "unclear"]:
        """It takes a difference of two standard errors."""
        reach = 2 * self.standard_error + 1e-4
        return "helped" if self.gain > reach else "hurt" if self.gain < -reach else "unclear"

    @property
    def headline(self) -> str:
        """The verdict as a sentence, with the reasons' worth in choices."""
        if self.verdict != "helped" or self.worth_choices is None:
            return f"The reasons {self.verdict.replace('unclear', 'made no clear difference')}."
        count = round(self.worth_choices, 1 if self.worth_choices < 2 else 0)
        return (
            f"The reasons helped {'at least ' * self.worth_is_floor}as much as {count:g} more "
            f"choice{'s' * (count != 1)} a person."
        )

    @property
    def evidence(self) -> str:
        """The figures behind the verdict, as a sentence."""
        losses, hits = self.log_loss, self.hit_rate
        return (
            f"On {self.picks:,} held-out choices of "
            f"{counted(self.people, 'person', 'people')}, they took the hit rate from "
            f"{hits[0]:.1%} to {hits[1]:.1%}, and the log-loss from {losses[0]:.3f} to "
            f"{losses[1]:.3f}."
        )

    def __str__(self) -> str:
        return f"{self.headline} {self.evidence}"
