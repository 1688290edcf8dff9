"""All that people share, put together: from someone's answers to their prior and posterior."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pragpref.rewards.arrays import Array, Flags
from pragpref.rewards.bayes import careless
from pragpref.rewards.bayes.evidence import COLUMNS, regressors
from pragpref.rewards.bayes.population import Population
from pragpref.rewards.bayes.posterior import Posterior
from pragpref.rewards.bayes.prior import Prior
from pragpref.rewards.bayes.regression import Link, Regression, has_words
from pragpref.rewards.bayes.wording import Wording, mean_shifts
from pragpref.rewards.choice_sets import ChoiceSets, batches, gather
from pragpref.rewards.people import Covariate, People, covariate_rows, is_picked
from pragpref.rewards.terms import Terms

# The log-odds of a feature comparison, per typical weight.
_COMPARISON_LOG_ODDS = 4.0


@dataclass(frozen=True, eq=False)
class Model:
    """The fitted hierarchy.

    Attributes:
        terms: The weights.
        covariates: The facts that `population.effects` has a row for.
        population: What is expected of someone, given their facts.
        regression: How their words change that.
        wording: What sentences mean beyond their mentions, if that was learned.
        picks: How many picks it was fitted to. Models from before format 3 don't say.
    """

    terms: Terms
    covariates: list[Covariate]
    population: Population
    regression: Regression
    wording: Wording | None
    picks: int | None

    @cached_property
    def units(self) -> Array:
        """[terms]: each weight's standard deviation, which is the unit of a shift by words."""
        return np.sqrt(self.population.variances + 1e-12)

    def choice_sets(self, people: People) -> ChoiceSets:
        """A batch's picks, ties and feature comparisons."""
        return gather(people, self.terms, _COMPARISON_LOG_ODDS / self.population.scale)

    def base_prior(self, people: People) -> Prior:
        """What these people's facts lead one to expect."""
        return self.population.prior(covariate_rows(people, self.covariates), self.terms)

    def evidence(self, people: People) -> Array:
        """[people, terms, regressors], centred."""
        values = self.regression.centred(regressors(people, self.terms))
        if self.wording:
            # Wording beside a pick partly restates it, and so counts for less than wording apart.
            columns = self.wording.columns
            for name, beside in (("wording", True), ("wording_apart", False)):
                rows = [[c for c in own if is_picked(c) == beside] for own in people]
                shifts = mean_shifts(rows, len(columns))
                values[:, columns, COLUMNS[name]] = shifts / self.units[columns]
        return values

    def prior(self, people: People) -> Prior:
        """What these people's facts and words lead one to expect."""
        base = self.base_prior(people)
        if not any(has_words(choice) for answers in people for choice in answers):
            return base
        return Link(base, self.evidence(people), self.units, self.regression.vector).prior

    def posteriors(
        self, people: People, words: bool = True
    ) -> Iterator[tuple[list[int], Posterior, Flags]]:
        """Batches of positions, with their posterior and whose converged.

        Without `words`, the prior is that from facts alone.
        """
        for batch in batches(people, self.terms.design):
            own = [people[person] for person in batch]
            posterior = Posterior(self.choice_sets(own))
            converged = posterior.run_ep(self.prior(own) if words else self.base_prior(own))
            yield batch, posterior, converged

    def careless(self, posterior: Posterior) -> Array:
        """[people]: the probability that each picked at random or by position."""
        if not self.population.careless.any():
            return np.zeros(len(posterior.sets.rows))
        logs = np.c_[posterior.log_evidence(), careless.log_likelihoods(posterior.sets)]
        return 1 - careless.probabilities(logs, self.population.careless)[:, 0]
