"""Agreeing to the optional text encoder, and downloading it."""

from spinshelf_engine.profile.encoder import (
    EncoderStatus,
    download_encoder,
    encoder_status,
    set_encoder_consent,
)

__all__ = ["EncoderStatus", "download_encoder", "encoder_status", "set_encoder_consent"]
