"""What file dialogs offer. The content of a file decides how it is read, whatever its ending."""

LIBRARY_ENDINGS = (
    *(".bib", ".bibtex", ".bbl", ".ris", ".nbib", ".enw", ".ciw", ".ovd", ".net", ".txt"),
    *(".csv", ".tsv", ".xlsx", ".xls", ".ods"),
    *(".json", ".jsonl", ".yaml", ".yml", ".xml", ".rdf", ".gz"),
    *(".pdf", ".docx", ".odt", ".sqlite"),
)
