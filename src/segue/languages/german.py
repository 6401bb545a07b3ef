"""German. spaCy's pipeline has the labels of the TIGER treebank."""

from segue.languages.language import Language, SentenceRules, words
from segue.pretrained.rows import spacy_package

_CONNECTIVES = {
    "comparison": "aber, doch, jedoch, allerdings, dennoch, trotzdem, dagegen, hingegen, "
    "stattdessen, andererseits, gleichwohl, immerhin, sondern, vielmehr, sonst, im gegenteil",
    "contingency": "denn, deshalb, deswegen, daher, darum, also, somit, folglich, dadurch, damit, "
    "so, demnach, infolgedessen, aus diesem grund, nämlich",
    "expansion": "und, auch, außerdem, zudem, ferner, darüber hinaus, ebenso, ebenfalls, daneben, "
    "dazu, hinzu, dabei, zum beispiel, beispielsweise, insbesondere, tatsächlich, oder, zweitens",
    "temporal": "dann, danach, später, anschließend, daraufhin, schließlich, inzwischen, seitdem, "
    "seither, zuvor, vorher, gleichzeitig, zugleich, bald, zuletzt, damals, am ende",
}

_SENTENCE_RULES = SentenceRules(
    titles=words(
        "dr prof hr hrn fr st hl bzw ca vgl sog ggf evtl inkl exkl zzgl bspw insb geb gest gem "
        "z.b d.h u.a v.a z.t i.d.r lat engl franz frz griech ital dt ehem dipl ing"
    ),
    abbreviations=words(
        "usw etc chr jh jhd jahrh mio mill mrd tsd str co hrsg aufl std min sek ff jr sen jan feb "
        "apr aug sep sept okt nov dez"
    ),
    number_abbreviations=words("nr abs art abb bd kap tab tel rd max"),
    openers=words(
        "der die das den dem des ein eine einen einem einer er sie es wir ich man dies diese "
        "dieser dieses sein seine ihr ihre aber doch dann danach dort da damit deshalb daher so "
        "auch in im am an auf aus bei mit nach seit von vor für zu zum als wenn wer was wie viele "
        "heute später außerdem"
    ),
    dotted_ordinals=True,
)

GERMAN = Language(
    code="de",
    name="German",
    pipeline=spacy_package(
        "de_core_news_sm",
        "3.8.0",
        "5b21a34874c4b6c77b34f3df43e5c95c6215551d92961ddaaf208f4887ab9dfc",
        megabytes=14,
        licence="MIT",
    ),
    word_vectors=spacy_package(
        "de_core_news_md",
        "3.8.0",
        "c893399593b3beefb3feef6366c1f82a35cbaa3376f3045f6563d5039f91b1fc",
        megabytes=38,
        licence="MIT",
    ),
    sentence_rules=_SENTENCE_RULES,
    function_words=words(
        "der die das den dem des und ist sind nicht ein eine einen einem einer zu von mit sich auf "
        "für im auch es er sie wir ich wird werden wurde hat haben dass aus bei nach wie oder aber"
    ),
    subjects=words("sb nsubj csubj obl:agent"),
    objects=words("oa oa2 da og obj iobj obl:arg nsubj:pass csubj:pass"),
    agent_markers=words("sbp"),
    passive_markers=words("aux:pass"),
    passive_auxiliaries=words("werden"),
    verb_chains=words("oc"),
    role_sharers=words("cj cd app nk conj appos"),
    noun_modifiers=words("pnc compound flat flat:name"),
    has_fields=True,
    pronouns={
        **dict.fromkeys(["er", "ihn", "ihm"], "masculine"),
        "sie": "feminine",
        "es": "neuter",
        "ihnen": "plural",
    },
    demonstratives=words(
        "dies diese dieser dieses diesen diesem solche solcher solches solchen solchem andere "
        "anderer anderes anderen weitere weiterer weiteres weiteren letztere dort hier da dafür "
        "dagegen daran darauf daraus darin darüber darunter davon davor dabei damit dazu dadurch"
    ),
    connectives={
        phrase: sense for sense, phrases in _CONNECTIVES.items() for phrase in phrases.split(", ")
    },
)
