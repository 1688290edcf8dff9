"""The learner behind each method."""

from pragpref.rewards.bayes.learner import BayesLearner
from pragpref.rewards.learner import Learner
from pragpref.rewards.paper.learner import PaperLearner
from pragpref.rewards.settings import Method


def learner_class(method: Method) -> type[Learner]:
    """The class that trains and loads this method's models."""
    return BayesLearner if method == "bayes" else PaperLearner
