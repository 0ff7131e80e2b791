"""What tells a BibTeX file, without loading its parser."""

ODD_OPENER = (
    r"@(?![ \t]*+\w++\s*+[{(])([^\n{}=@]{0,100}?)(?:\{| (?=\S++[ \t]*+\n))(?=[^\s,{}=]*+,\s*+\w++\s*+=)"
)
"""An entry whose type is no single word, as in Semantic Scholar's @['Review', 'Book']{, or that lacks its brace."""
