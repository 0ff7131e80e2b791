"""The ranking models by name, and what each needs. Other code reads this table, and tests for no name."""

from typing import NamedTuple


class ModelInfo(NamedTuple):
    title: str
    description: str
    location: str
    """Under `rank`. It is imported when first used, so that an optional model costs the others nothing."""
    needs_encoder: bool = False
    """It needs the `neural` extra and a text encoder, and has to read every paper before it can rank."""

    @property
    def label(self) -> str:
        return f"{self.title} ({self.description})"


MODELS = {
    "paths": ModelInfo("Paths", "recommended", "paths.model:PATHS_MODEL"),
    "isprec++": ModelInfo("ISPREC++", "a walk with learned weights", "isprec.model:ISPREC_PLUS_PLUS"),
    "isprec": ModelInfo("ISPREC", "a walk with equal weights", "isprec.model:ISPREC"),
    "cah": ModelInfo("CAH", "matches by meaning; optional", "cah.model:CAH", needs_encoder=True),
}
