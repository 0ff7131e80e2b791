import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinshelf_engine.domain.text import tidy
from spinshelf_engine.parsing.markup import plain, shielded, unstyled


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<i>E. coli</i> in CO<sub>2</sub> and <sup>14</sup>C", "E. coli in CO₂ and ¹⁴C"),
        ("<jats:title>Aim</jats:title><jats:p>One<br/>two</jats:p>", "Aim One two"),
        ('<span class="nocase">pH</span> R&amp;D &#x3b1;', "pH R&D α"),
        ("The &lt;i&gt;tag&lt;/i&gt;", "The <i>tag</i>"),
    ],
)
def test_markup_becomes_text(markup, text):
    assert plain(markup) == text


@pytest.mark.parametrize(
    "text",
    ["a < b and c > d", "a<b and c>d", "The <b> and <blink> tags", "<script>x</script>", "R&D &nothing;"],
)
def test_text_that_only_resembles_markup_stays(text):
    assert plain(text) == text


def test_formats_without_markup_lose_only_styling():
    assert unstyled("<i>Bufo</i> on <b>bold</b>") == "Bufo on <b>bold</b>"


@given(st.lists(st.sampled_from(["<i>", "</i>", "<p>", "</p>", "&amp;", "&", "<", "a", " ", "\u2060"])))
def test_shielded_text_reads_back_unchanged(pieces):
    text = tidy("".join(pieces))
    assert plain(shielded(text, plain)) == unstyled(shielded(text, unstyled)) == text


@pytest.mark.parametrize("prefix", ["", "mml:"])
def test_mathml_is_read_as_the_same_formula_in_tex_would_be(prefix):
    formula = "<math x='y'> <msub><mi>CO</mi> <mn>2</mn></msub><annotation>CO_2</annotation></math>"
    assert (
        unstyled("Cold " + re.sub(r"<(/?)", rf"<\1{prefix}", formula) + "-rich clay") == "Cold CO₂-rich clay"
    )
