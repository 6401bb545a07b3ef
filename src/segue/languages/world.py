"""The languages that the multilingual model reads. None needs word lists or a parser."""

from segue.languages.language import Language, words


def _names(listing: str) -> dict[str, str]:
    return dict(entry.split() for entry in listing.split(", "))


MEASURED = _names(
    "ar Arabic, cs Czech, de German, en English, es Spanish, fa Persian, fr French, hi Hindi, "
    "id Indonesian, it Italian, ja Japanese, ko Korean, nl Dutch, pl Polish, pt Portuguese, "
    "ru Russian, sv Swedish, tr Turkish, uk Ukrainian, vi Vietnamese, zh Chinese"
)
"""Those that it was trained and tested in, and in which its rules run."""

NAMES = MEASURED | _names(
    "bg Bulgarian, bs Bosnian, ca Catalan, da Danish, el Greek, et Estonian, eu Basque, "
    "fi Finnish, gl Galician, gu Gujarati, he Hebrew, hr Croatian, hu Hungarian, hy Armenian, "
    "ka Georgian, ku Kurdish, lt Lithuanian, lv Latvian, mk Macedonian, mn Mongolian, mr Marathi, "
    "ms Malay, my Burmese, nn Nynorsk, no Norwegian, ro Romanian, sk Slovak, sl Slovene, "
    "sq Albanian, sr Serbian, th Thai, ur Urdu"
)
"""With those that only its encoder was trained in."""

TITLES = words(
    "dr dra prof mr mrs mme mlle mgr st ste sr sra doç yrd ing ks św jl tp ts ths gs "
    "डॉ प्रो पं श्री د أ"
)
"""Abbreviations before a name that sentencex lacks in some of these languages."""

MULTILINGUAL = Language(code="mul", name="many languages", covers=frozenset(NAMES))
"""Stands as the language of a model that reads them all."""
