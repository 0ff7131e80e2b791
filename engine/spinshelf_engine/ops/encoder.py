"""The text encoders: the small one for meaning, and that of the optional `cah` model."""

from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile import encoder, meaning
from spinshelf_engine.profile.encoder import EncoderStatus as EncoderStatus
from spinshelf_engine.profile.encoder import encoder_status as encoder_status
from spinshelf_engine.profile.encoder import set_encoder_consent as set_encoder_consent
from spinshelf_engine.profile.meaning import MeaningStatus as MeaningStatus
from spinshelf_engine.profile.meaning import is_due as is_due
from spinshelf_engine.profile.profile import Profile


def meaning_status(profile: Profile) -> MeaningStatus:
    return meaning.status(profile)


@operation()
def encode(profile: Profile, *, threads: int = 1, progress: Progress = quiet) -> None:
    meaning.encode(profile, threads=threads, progress=progress)


@operation()
def download_encoder(profile: Profile, *, progress: Progress = quiet) -> None:
    encoder.download_encoder(profile, progress=progress)
