"""The command for the text encoder of the optional `cah` model."""

import click

from spinshelf_engine import ops
from spinshelf_engine.cli.common import json_option, open_profile, print_json, progress_bar, say


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Agree to the download, and do it now.")
@click.option("--withdraw", is_flag=True, help="Withdraw the consent that was given in the settings.")
@json_option
def encoder(yes: bool, withdraw: bool, as_json: bool) -> None:
    """Show which text encoder the cah model uses, or download it.

    SPINSHELF_CAH_ENCODER names another than SciBERT: a model on Hugging Face, or a folder.
    """
    if yes and withdraw:
        raise click.UsageError("--yes cannot be combined with --withdraw.")
    profile = open_profile()
    if withdraw:
        ops.encoder.set_encoder_consent(profile, False)
    if yes:
        with progress_bar() as progress:
            ops.encoder.download_encoder(profile, agreed=True, progress=progress)
    status = ops.encoder.encoder_status(profile)
    if as_json:
        print_json(status)
    else:
        say(status.text + (" Run this again with --yes to agree." if status.needs_consent else ""))


COMMANDS = (encoder,)
