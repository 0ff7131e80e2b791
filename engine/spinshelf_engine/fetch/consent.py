"""Which services may be asked. Consent names hosts, so that one added later is asked for anew."""

from spinshelf_engine.domain.errors import ConsentError
from spinshelf_engine.domain.records import Record
from spinshelf_engine.identity.merging import as_shown
from spinshelf_engine.profile import meaning
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.privacy import outgoing
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.services import registry
from spinshelf_engine.services.abilities import Index
from spinshelf_engine.services.web import Service
from spinshelf_engine.store import fetch_queue, settings
from spinshelf_engine.store.database import writing


def agreed_to(profile: Profile) -> list[type[Service]]:
    hosts = settings.get(profile.db, "consent", set[str], set())
    return [service for service in registry.in_use() if hosts.issuperset(service.addresses)]


def covers_the_index(profile: Profile) -> bool:
    return any(issubclass(service, Index) for service in agreed_to(profile))


def still_to_ask(profile: Profile) -> list[type[Service]]:
    """Everything at first. Later, only the new services that are of use to this library."""
    agreed = agreed_to(profile)
    others = [service for service in registry.in_use() if service not in agreed]
    if not (others and covers_the_index(profile)):
        return others
    library = list(public_library(profile).values())
    return [service for service in others if service.serves(library)]


def store(profile: Profile, given: bool) -> None:
    hosts = [host for service in registry.in_use() for host in service.addresses]
    hosts += [host for each in meaning.disclosures(profile.home) for host in each.addresses]
    with writing(profile.db):
        settings.put(profile.db, "consent", hosts if given else [])


def allowed(profile: Profile) -> list[type[Service]]:
    if not (profile.agreed or covers_the_index(profile)):
        profile.agreed = profile.ask()
        if not profile.agreed:
            raise ConsentError("Nothing was sent.", about="consent")
    return registry.in_use() if profile.agreed else agreed_to(profile)


def public_library(profile: Profile) -> dict[int, Record]:
    """What may be told of the library, without the papers that the user said not to look up."""
    asked_about = library_by_id(profile).keys() - fetch_queue.rejected(profile.db)
    return {paper_id: as_shown(said) for paper_id, said in outgoing(profile, asked_about).items()}
