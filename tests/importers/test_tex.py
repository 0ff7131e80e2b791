import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pylatexenc.latexencode import unicode_to_latex

from spinshelf_engine.parsing.tex import to_text


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"M{\"u}ller, \'{E}mile, Fran\c cois, \v{S}koda", "Müller, Émile, François, Škoda"),
        (r"Ben{\'\i}tez, Stra\ss e, {\L}\'od\'z, Aks{\i}n", "Benítez, Straße, Łódź, Aksın"),
        (r"CO$_2$ at 10$^{-3}$ K and 5$^\circ$C", "CO₂ at 10⁻³ K and 5°C"),
        (r"$\alpha$-helix, $a \times b$, \(\Lambda\)CDM, $k$-means", "α-helix, a × b, ΛCDM, k-means"),
        (r"$\frac{1}{2}$ and $x_{\mathrm{max}}$", "1/2 and xmax"),
        ("40% of R&D #1 a_b", "40% of R&D #1 a_b"),
        ("From $5 to $10, or $5-$10", "From $5 to $10, or $5-$10"),
        (r"\mbox{one} \texttt{two} {\em three} \madeup{four} \five", "one two three four five"),
        (r"a \textgreater{} b, Ga\textendash Al, \LaTeX\ too", "a > b, Ga–Al, LaTeX too"),
        ("``Quoted'' 1--2 --- it's", "“Quoted” 1–2 — it's"),
        ("Fig.~2 at ~5 nm", "Fig. 2 at ~5 nm"),
        (r"\url{http://x.org/~a--b} \href{http://x.org}{here}", "http://x.org/~a--b here"),
        (r"{\noopsort{b}}Sorted", "Sorted"),
    ],
)
def test_tex_becomes_the_text_that_it_prints(tex, text):
    assert to_text(tex) == text


@given(st.text("abcXYZ019àéîõüçñåøłßæœšžőğÅÉØαβΩ%&#_${}", min_size=1))
def test_what_pylatexenc_encodes_is_decoded(text):
    assert to_text(unicode_to_latex(text, replacement_latex_protection="braces-all")) == text


@given(st.lists(st.sampled_from([*"{}$\\_^~%&` a", r"\'", r"\alpha", r"\(", r"\)", r"\frac"]), max_size=40))
def test_broken_tex_gives_tidy_text_and_keeps_the_words_around_it(pieces):
    text = to_text(f"before {''.join(pieces)} {{}} {{}} after")
    assert text.startswith("before")
    assert text.endswith("after")
    assert text == " ".join(unicodedata.normalize("NFC", text).split())
