"""Small invented literatures."""

import json
import random

from spinshelf_engine.domain.ranking import Mode
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.evaluation.tasks import Pool, Question
from spinshelf_engine.rank.explain.reasons import with_quotation
from spinshelf_engine.rank.model import Request
from spinshelf_engine.rank.models import model_named, rank

SYLLABLES = ["bra", "cor", "del", "fim", "gan", "hol", "jur", "kel", "lom", "mir", "nov", "pel", "qua", "rut"]


def word(number):
    return "".join(SYLLABLES[number // len(SYLLABLES) ** place % len(SYLLABLES)] for place in range(3))


def paper(key, title="", *, authors=(), cites=(), **fields):
    return Record(
        key=key,
        title=title or f"Untold {key}",
        ids=(f"id:{key}",),
        authors=tuple(Author(name.split()[-1], " ".join(name.split()[:-1])) for name in authors),
        references=tuple(f"id:{cited}" for cited in cites),
        **fields,
    )


def literature(count, seed=0):
    """Papers whose authors, tags, venues, words and citations are all drawn independently."""
    chance = random.Random(seed)

    def some(most, among, offset=0):
        return [word(offset + number) for number in chance.sample(range(among), chance.randint(1, most))]

    return [
        paper(
            f"p{number}",
            " ".join(some(5, 200)).capitalize() + f" {number}",
            authors=[f"Ada {name.capitalize()}" for name in some(3, max(count // 6, 4), 300)],
            cites=[f"p{cited}" for cited in chance.sample(range(number), min(number, chance.randint(0, 4)))],
            tags=tuple(some(3, max(count // 6, 4), 150)),
            venue=f"Journal of {word(2000 + chance.randrange(6)).capitalize()}",
            abstract=" ".join(some(20, 200)),
            year=2000 + 20 * number // count,
        )
        for number in range(count)
    ]


def reader_of(pool, keys, colleagues=None, **known):
    return pool.reader(Question("me", Mode.FOR_YOU, list(keys), **known), colleagues)


def ranked(pool, reader, model="paths", learned=None, top=20, **request):
    """Pool key to (score, reasons), the best first."""
    scores = rank(model_named(model), pool.corpus, reader, Request(**request), learned)
    places = scores.best(top)
    explained = zip(scores.papers[places].tolist(), scores.explain(places), strict=True)
    reasons = [with_quotation(pool.corpus, reader.about, *each) for each in explained]
    found = zip(scores.values[places], reasons, strict=True)
    return dict(zip(pool.keys(scores.papers[places]), found, strict=True))


def recommended(records, owned, **options):
    pool = Pool.of(records)
    return ranked(pool, reader_of(pool, owned), **options)


def write_pool(path, records):
    lines = (
        {
            "id": f"test:{record.key}",
            "title": record.title,
            "abstract": record.abstract,
            "authors": [author.name for author in record.authors],
            "venue": record.venue,
            "year": record.year,
            "keywords": record.tags,
            "references": [name.replace("id:", "test:") for name in record.references],
        }
        for record in records
    )
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


SUBJECTS = [
    paper(key, title, abstract=abstract)
    for key, title, abstract in [
        (
            "dogs",
            "The origin of dogs",
            "We sequenced forty bones. Canids were domesticated by Palaeolithic hunters. Dates are listed.",
        ),
        (
            "pets",
            "Our oldest pet",
            "Puppies lay in graves of the Ice Age. They descend from a wild carnivore.",
        ),
        ("glass", "Roman glass trade", "Natron glass was shipped from Egypt to the Roman provinces."),
        ("beads", "Glass beads in Roman Britain", "Their colours point to recycling."),
        ("pots", "Milk fats in cooking pots", "Lipid residues show dairying in Anatolia."),
        ("tell", "Excavations at Tell Brak", "The mound has eight layers of mud brick."),
        ("german", "Keramik der Bronzezeit", "Die Gefäße stammen aus Gräbern in Sachsen."),
        ("russian", "Керамика бронзового века", ""),
        ("chinese", "青铜时代的陶器研究", ""),
    ]
]
