"""What the reasons were worth, on held-out choices."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class ReasonCheck(BaseModel):
    """Held-out picks, predicted without reasons and with them. Each pair is in that order."""

    model_config = ConfigDict(frozen=True)

    people: int
    picks: int
    log_loss: tuple[float, float]
    hit_rate: tuple[float, float]
    standard_error: float  # of the difference in log-loss

    @property
    def verdict(self) -> Literal["helped", "hurt", "unclear"]:
        gain, reach = self.log_loss[0] - self.log_loss[1], 2 * self.standard_error + 1e-4
        return "helped" if gain > reach else "hurt" if gain < -reach else "unclear"

    def __str__(self) -> str:
        verdicts = {"helped": "helped", "hurt": "hurt", "unclear": "made no clear difference"}
        (without, given), hits = self.log_loss, self.hit_rate
        return (
            f"The reasons {verdicts[self.verdict]}: on {self.picks:,} held-out choices of "
            f"{self.people:,} {'person' if self.people == 1 else 'people'}, log-loss "
            f"went from {without:.3f} to {given:.3f} ({given - without:+z.3f} "
            f"±{self.standard_error:.3f}), and hit rate from {hits[0]:.1%} to {hits[1]:.1%}. "
            "These figures are optimistic: `pragpref validate` gives the ones to quote."
        )
