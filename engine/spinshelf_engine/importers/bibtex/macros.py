"""What a BibTeX file abbreviates: @string names, @preamble commands, and the journal macros of NASA ADS."""

import re

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.importers import limits
from spinshelf_engine.importers.bibtex.syntax import Value
from spinshelf_engine.parsing.tex import closing_brace

_DEFINITION = re.compile(
    r"\\(?:(?:new|renew|provide)command\*?|def)\s*\{?\\([a-zA-Z]+)\}?\s*(\[\d\]|(?:#\d)*)\s*\{"
)
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")
_ROUNDS = 3
_ADS_JOURNALS = {
    "aap": "Astronomy and Astrophysics",
    "aapr": "Astronomy and Astrophysics Review",
    "aaps": "Astronomy and Astrophysics Supplement Series",
    "actaa": "Acta Astronomica",
    "aj": "The Astronomical Journal",
    "ao": "Applied Optics",
    "apj": "The Astrophysical Journal",
    "apjl": "The Astrophysical Journal Letters",
    "apjs": "The Astrophysical Journal Supplement Series",
    "apss": "Astrophysics and Space Science",
    "araa": "Annual Review of Astronomy and Astrophysics",
    "baas": "Bulletin of the American Astronomical Society",
    "gca": "Geochimica et Cosmochimica Acta",
    "grl": "Geophysical Research Letters",
    "iaucirc": "IAU Circulars",
    "icarus": "Icarus",
    "jcap": "Journal of Cosmology and Astroparticle Physics",
    "jcp": "The Journal of Chemical Physics",
    "jgr": "Journal of Geophysical Research",
    "jqsrt": "Journal of Quantitative Spectroscopy and Radiative Transfer",
    "memsai": "Memorie della Società Astronomica Italiana",
    "mnras": "Monthly Notices of the Royal Astronomical Society",
    "na": "New Astronomy",
    "nar": "New Astronomy Reviews",
    "nat": "Nature",
    "nphysa": "Nuclear Physics A",
    "pasa": "Publications of the Astronomical Society of Australia",
    "pasj": "Publications of the Astronomical Society of Japan",
    "pasp": "Publications of the Astronomical Society of the Pacific",
    "physrep": "Physics Reports",
    "planss": "Planetary and Space Science",
    **{f"pr{letter}": f"Physical Review {letter.upper()}" for letter in "abcde"},
    "prl": "Physical Review Letters",
    "procspie": "Proceedings of SPIE",
    "psj": "The Planetary Science Journal",
    "qjras": "Quarterly Journal of the Royal Astronomical Society",
    "rmxaa": "Revista Mexicana de Astronomía y Astrofísica",
    "solphys": "Solar Physics",
    "sovast": "Soviet Astronomy",
    "ssr": "Space Science Reviews",
}


class Macros:
    def __init__(self, file_name: str, file_size: int) -> None:
        self._file_name = file_name
        self._allowance = limits.allowance(file_size)
        self._strings: dict[str, str] = {}
        self._commands = dict(_ADS_JOURNALS)

    def define_string(self, name: str, value: Value) -> None:
        self._strings[name] = self._joined(value)

    def define_commands(self, preamble: Value) -> None:
        """Commands with arguments are left to the TeX reader, which keeps the arguments."""
        tex, position = self._joined(preamble), 0
        while (found := _DEFINITION.search(tex, position)) and (end := closing_brace(tex, found.end())):
            if not found[2]:
                self._commands[found[1]] = tex[found.end() : end]
            position = end

    def expand(self, value: Value) -> str:
        """The TeX of a value. A name that the file never defines stands for itself."""
        tex = self._joined(value)
        for _ in range(_ROUNDS):
            if "\\" not in tex or (expanded := _COMMAND.sub(self._command, tex)) == tex:
                break
            tex = expanded
        return tex

    def charge(self, text: str) -> str:
        """Counts text that the file repeats by reference against its allowance."""
        self._allowance -= len(text)
        if self._allowance < 0:
            raise InputError(
                f"{self._file_name} grows to more than {limits.EXPANSION} times its size when its "
                "abbreviations are spelled out. Check its @string, @preamble, crossref and groups."
            )
        return text

    def _joined(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        return "".join(
            [
                self.charge(self._strings.get(text.lower(), text)) if is_name else text
                for text, is_name in value
            ]
        )

    def _command(self, use: re.Match[str]) -> str:
        body = self._commands.get(use[1])
        return use[0] if body is None else "{" + self.charge(body) + "}"
