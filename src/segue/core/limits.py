"""The largest inputs that Segue takes. Past one, it refuses at once."""

MAX_DOCUMENT_CHARACTERS = 20_000_000
MAX_SENTENCES = 200_000
"""Of one text. Twenty million characters of prose have about 170,000."""
MAX_LINES = 500_000
MAX_MARKS = 200_000
"""Characters of markup in one Markdown paragraph, each of which costs a token."""
MAX_RST_MARKS = 2_000
MAX_RST_PARAGRAPH = 100_000
MAX_MARKUP_CHARACTERS = 5_000_000
"""Of markup other than Markdown and HTML, whose parsers hold a tree of the whole."""
MAX_SENTENCES_TO_ORDER = 500
MAX_ORDERS = 100
MAX_SOURCE_SENTENCES = 20_000
"""Over all the source documents of one record."""
MAX_PARSED_WORDS = 250
"""Of a longer sentence, only this many words are parsed, and a warning says so."""

MAX_FILE_BYTES = 500_000_000
"""Of a file that is held in memory whole: DOCX, XLSX, PDF, a JSON array, or piped Parquet."""
MAX_UNPACKED_BYTES = 1_000_000_000
"""Of what a DOCX or XLSX archive, or a model's arrays, unpack to."""
MAX_DOCUMENT_XML_BYTES = 200_000_000
"""Of one XML part of a Word file."""
MAX_WORD_ELEMENTS = 5_000_000
"""XML elements. A long novel, much edited, has under a million."""
MAX_WORKBOOK_ELEMENTS = 40_000_000
"""A cell takes two or three, so a million rows of a dozen columns fit."""
MAX_HELD_XML_NODES = 4_000_000
"""Tags and attributes of one paragraph, table or row, which is held in memory as a tree."""
MAX_UNPACKED_RATIO = 500
"""Of unpacked to packed size. Prose has about 3."""
FREELY_UNPACKED_BYTES = {"gz": 1_000_000} | dict.fromkeys(("zst", "xz", "bz2"), 50_000_000)
"""The ratio counts from here. One record said over and over stays under it only in gzip."""
MAX_PDF_PAGES = 10_000
MAX_PDF_MEMORY_BYTES = 1_000_000_000
"""For PDFium, besides the file itself."""
MAX_PDF_SECONDS = 5
"""Of PDFium's CPU time, and as much again for every 250 KB of the file."""
MAX_PANDOC_MEMORY_BYTES = 2_000_000_000
MAX_PANDOC_TREE_BYTES = 200_000_000
"""Of the JSON that pandoc gives back, which is about ten times the size of the text."""
MAX_PANDOC_SECONDS = 30
"""And as much again for every 500 KB of the file."""
MAX_NESTING = 100
"""Of JSON values, and of Markdown's lists and quotations."""
MAX_HTML_NESTING = 2_000
"""Old pages leave tags open, and each adds a level."""

MAX_REQUEST_BYTES = 20_000_000
MAX_REQUEST_RECORDS = 10_000
MAX_REQUEST_SECONDS = 1_800
