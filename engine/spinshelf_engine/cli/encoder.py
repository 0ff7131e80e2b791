"""The command for the text encoders: the small one for meaning, and that of the optional `cah` model."""

import os
from collections.abc import Iterator

import click
import msgspec

from spinshelf_engine import ops
from spinshelf_engine.cli.common import answer, given, json_option, open_profile, yes_option
from spinshelf_engine.domain.errors import ServiceError
from spinshelf_engine.domain.wording import counted


@click.command()
@yes_option
@click.option("--withdraw", is_flag=True, help="Withdraw the consent to download the cah model's encoder.")
@json_option
def encoder(withdraw: bool) -> None:
    """Show the text encoder, which finds papers by meaning. With --yes, download it and encode every waiting paper.

    SPINSHELF_ENCODER names a folder with another, or is "none". Where the cah model is installed, its own encoder
    is downloaded too: SciBERT, or the model on Hugging Face or the folder that SPINSHELF_CAH_ENCODER names.
    """
    if given("yes") and withdraw:
        raise click.UsageError("--yes cannot be combined with --withdraw.")
    profile, failure = open_profile(), None
    if withdraw:
        ops.encoder.set_encoder_consent(profile, False)
    if given("yes"):
        try:
            ops.encoder.encode(profile, threads=os.cpu_count() or 1)
        except ServiceError as error:
            failure = error  # The other encoder may still be had.
        _download_for_cah(profile)
    meaning, cah = ops.encoder.meaning_status(profile), ops.encoder.encoder_status(profile)
    answer(msgspec.structs.asdict(cah) | {"meaning": meaning}, [] if failure else list(_lines(meaning, cah)))
    if failure:
        raise failure


def _download_for_cah(profile: ops.Profile) -> None:
    """Whoever only has PyTorch for other reasons is not failed by this."""
    is_wanted = "SPINSHELF_CAH_ENCODER" in os.environ or ops.settings.get_settings(profile).model == "cah"
    try:
        if is_wanted or ops.encoder.encoder_status(profile).installed:
            ops.encoder.download_encoder(profile)
    except ServiceError as error:
        if is_wanted:
            raise
        click.echo(f"For the cah model: {error}", err=True)


def _lines(meaning: "ops.encoder.MeaningStatus", cah: "ops.encoder.EncoderStatus") -> Iterator[str]:
    if meaning.on_disk:
        yield f"The text encoder is {meaning.encoder}. It has encoded {counted(meaning.encoded, 'paper')}."
    else:
        yield "There is no text encoder, so papers are matched by their words."
    if meaning.waiting:
        yield f"Run this again with --yes to encode {meaning.waiting:,} more."
    for each in meaning.download:
        yield f"Run this again with --yes to agree to what {each.service} is sent. {each.sent}"
    if cah.installed:
        yield f"For the cah model: {cah.text}" + (
            " Run this again with --yes to agree." if cah.needs_consent and not given("yes") else ""
        )


COMMANDS = (encoder,)
