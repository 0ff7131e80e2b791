"""Failures that are no bug. Each message is one line: the cause, then what to do."""


class SpinshelfError(Exception):
    """Shown to the user as it stands, with no traceback. What it is `about` lets a front end add its way out."""

    about = ""

    def __init__(self, *args: object, about: str = "") -> None:
        super().__init__(*args)
        self.about = about or self.about


class InputError(SpinshelfError):
    """A file or argument that the user gave cannot be used."""


class ProfileError(SpinshelfError):
    """The profile cannot be opened or written."""


class DamagedProfileError(ProfileError):
    """The database is corrupt; a backup may replace it."""

    about = "damage"


class ServiceError(SpinshelfError):
    """An online service, or Zotero's connector, did not do what was asked."""


class ConsentError(SpinshelfError):
    """The action would use the network, and the user has not agreed to that."""


class Cancelled(Exception):
    """The user stopped a job."""
