from pydantic import Field

from pragpref import Backend, BackendSettings, Mention


class KeywordSettings(BackendSettings):
    min_letters: int = Field(3, ge=1, description="keywords: skip names shorter than this.")


class Keywords(Backend):
    """A feature matters if the text has its name."""

    Settings = KeywordSettings

    def read(self, queries):
        features = [f for f in self.schema.features if len(f.label) >= self.settings.min_letters]
        return [
            self.answer(
                Mention(feature=feature.name, stance="matters", quote=feature.label)
                for feature in features
                if feature.label in query.text
            )
            for query in queries
        ]
