"""Agreeing to the optional text encoder, and downloading it."""

from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile import encoder
from spinshelf_engine.profile.encoder import EncoderStatus as EncoderStatus
from spinshelf_engine.profile.encoder import encoder_status as encoder_status
from spinshelf_engine.profile.encoder import set_encoder_consent as set_encoder_consent
from spinshelf_engine.profile.profile import Profile


@operation()
def download_encoder(profile: Profile, *, progress: Progress = quiet) -> None:
    encoder.download_encoder(profile, progress=progress)
