"""The command for the text encoder of the optional `cah` model."""

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import answer, given, json_option, open_profile, yes_option


@click.command()
@yes_option
@click.option("--withdraw", is_flag=True, help="Withdraw the consent that was given in the settings.")
@json_option
def encoder(withdraw: bool) -> None:
    """Show which text encoder the cah model uses, or download it.

    SPINSHELF_CAH_ENCODER names another than SciBERT: a model on Hugging Face, or a folder.
    """
    if given("yes") and withdraw:
        raise click.UsageError("--yes cannot be combined with --withdraw.")
    profile = open_profile()
    if withdraw:
        ops.encoder.set_encoder_consent(profile, False)
    if given("yes"):
        ops.encoder.download_encoder(profile)
    status = ops.encoder.encoder_status(profile)
    answer(status, [status.text + (" Run this again with --yes to agree." if status.needs_consent else "")])


COMMANDS = (encoder,)
