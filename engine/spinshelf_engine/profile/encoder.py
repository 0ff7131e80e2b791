"""What the optional `cah` model needs: its extra, its text encoder, and consent to download that."""

from msgspec import Struct

from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.cah import source
from spinshelf_engine.store import settings

_CONSENT = "encoder consent"


class EncoderStatus(Struct, frozen=True):
    installed: bool
    """Whether the `neural` extra is."""
    encoder: str
    """A model on the hub, or a folder."""
    on_disk: bool
    needs_consent: bool
    """The encoder would have to be downloaded, and the user has not agreed to that."""
    text: str
    """How to install the extra, what a download discloses, or which encoder is used."""
    on_hub: bool
    """If not, an encoder that is not on disk cannot be had at all."""


def encoder_status(profile: Profile) -> EncoderStatus:
    """Uses no network, and loads no PyTorch."""
    chosen = source.Source.chosen()
    if not source.is_installed():
        return EncoderStatus(False, chosen.name, False, False, source.how_to_install(), chosen.on_hub)
    if chosen.on_disk():
        return EncoderStatus(
            True, chosen.name, True, False, f"The text encoder is {chosen.name}.", chosen.on_hub
        )
    text = chosen.disclosure if chosen.on_hub else chosen.complaint
    needs_consent = not (chosen.named_by_user or _has_consent(profile))
    return EncoderStatus(True, chosen.name, False, needs_consent, text, chosen.on_hub)


def set_encoder_consent(profile: Profile, given: bool) -> None:
    """Consent names its encoder, so that another one is asked for anew."""
    settings.put(profile.db, _CONSENT, source.Source.chosen().name if given else "")


def download_encoder(profile: Profile, *, progress: Progress = quiet) -> None:
    """Does nothing if it is on disk."""
    source.require_extra()
    source.Source.chosen().obtain(progress, agreed=profile.agreed or _has_consent(profile))


def _has_consent(profile: Profile) -> bool:
    return settings.get(profile.db, _CONSENT, str, "") == source.Source.chosen().name
