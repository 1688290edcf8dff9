"""Parsed pairs of texts, for training a network of your own."""

from typing import Any

import torch
from torch.utils.data import Dataset

from pragpref.core.errors import InputError
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import SchemaSource, load_schema
from pragpref.files.tables.output import Destination, write_rows
from pragpref.files.tables.rows import Source
from pragpref.files.text_choices import read_any_choices
from pragpref.parsing.parser import Parser
from pragpref.pipeline import with_text_mentions
from pragpref.rating.votes import Corpus, Votes, comparisons


class PairDataset(Dataset[dict[str, Any]]):
    """Each chosen text against each other option of its choice. Ties are left out.

    An item has the texts `prompt`, `chosen` and `rejected`, and two tensors with an entry for each
    feature, as `joint_loss` takes them. `mask` says which the reason cites. `feature_preferences`
    is 1 where the chosen text is the better on a feature, 0 where it is the worse, and otherwise
    NaN.

    Args:
        choices: A file, a DataFrame or mappings, whose options are texts.
        schema: The features.
        parser: What reads the reasons. By default, the lexicon.
        reading: How to read the source, where the defaults don't fit.

    Raises:
        InputError: The choices can't be read, or their options are not texts.
    """

    def __init__(
        self,
        choices: Source,
        schema: SchemaSource,
        *,
        parser: Parser | None = None,
        reading: ReadOptions | None = None,
    ) -> None:
        self.schema = load_schema(schema)
        read = read_any_choices(choices, self.schema, reading)
        if not read.are_texts:
            raise InputError("the options are not texts; see docs/texts.md for the layouts")
        parsed = with_text_mentions(read, parser or Parser(self.schema))
        self._corpus = Corpus.of(parsed)
        self._votes = Votes.of(parsed, self._corpus)
        # A comparison says which text has more, and a preference which is better.
        better = torch.tensor([-1 if f.better == "less" else 1 for f in self.schema.features])
        signs = torch.from_numpy(comparisons(parsed, self._votes, self.schema)).float()
        undirected = torch.tensor([feature.better is None for feature in self.schema.features])
        self._leads = torch.where(undirected, signs.abs(), signs * better)

    def __len__(self) -> int:
        return len(self._leads)

    def __getitem__(self, index: int) -> dict[str, Any]:
        winner, loser = self._votes.winners[index], self._votes.losers[index]
        leads = self._leads[index]
        return {
            "prompt": self._corpus.prompts[winner],
            "chosen": self._corpus.texts[winner],
            "rejected": self._corpus.texts[loser],
            "mask": leads != 0,
            "feature_preferences": torch.where(leads == 0, torch.nan, (leads + 1) / 2),
        }

    def export(self, path: Destination) -> int:
        """Write the pairs in TRL's standard preference layout, with each `mask` as 0s and 1s.

        Args:
            path: The file, in the format of its extension. TRL reads JSON Lines and Parquet.

        Returns:
            How many pairs were written.

        Raises:
            InputError: The file can't be written.
        """
        items = (self[index] for index in range(len(self)))
        texts = ("prompt", "chosen", "rejected")
        return write_rows(
            (
                {key: item[key] for key in texts} | {"mask": item["mask"].int().tolist()}
                for item in items
            ),
            path,
        )
