"""English."""

from segue.languages.language import Language, words
from segue.pretrained.rows import spacy_package

_CONNECTIVES = {
    "comparison": "but, however, yet, nevertheless, nonetheless, instead, still, conversely, "
    "in contrast, by contrast, on the other hand, on the contrary, even so, otherwise, rather",
    "contingency": "so, therefore, thus, hence, consequently, accordingly, as a result, "
    "for this reason, to this end, because of this",
    "expansion": "and, also, moreover, furthermore, besides, additionally, in addition, similarly, "
    "likewise, for example, for instance, in particular, specifically, in fact, indeed, "
    "in other words, or, nor, second, secondly, third, thirdly",
    "temporal": "then, next, later, afterwards, afterward, after that, meanwhile, subsequently, "
    "eventually, soon, finally, lastly, at last, in the end, in conclusion, in summary, overall",
}

ENGLISH = Language(
    code="en",
    name="English",
    pipeline=spacy_package(
        "en_core_web_sm",
        "3.8.0",
        "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
        megabytes=13,
        licence="MIT",
    ),
    titles=words(
        "mr mrs ms messrs mme mlle dr drs prof rev hon gen col maj capt lt sgt cpl adm cmdr gov "
        "sen rep pres supt mt vs cf e.g i.e viz approx fr cllr msgr mgr revd insp det pvt pte brig "
        "lieut atty amb asst assoc mx smt sra"
    ),
    abbreviations=words(
        "etc inc ltd co corp bros dept univ assn jr sr st ave blvd rd ft al ph.d jan feb apr jun "
        "jul aug sep sept oct nov dec calif fla ariz colo conn mich minn okla tenn oz lb lbs sq "
        "esp resp incl eds spp sp govt tsp tbsp hr hrs mins yr yrs pkg qt pt pts doz misc excl "
        "intl natl mfg bldg apt hwy tel ext dist constr admin mon tue tues thu thur thurs fri "
        "ste univ inst comm ed ibid op cit avg wt"
    ),
    number_abbreviations=words(
        "no nos fig figs eq eqs vol ch sec art pp ca mar ref refs tab est "
        "max min para chap sect suppl vols nr rm eqn thm"
    ),
    sentence_openers=words(
        "the a an this that these those he she it they we i you his her its their our my there "
        "but however then so yet in on at for after when while if as what why how who some many "
        "most later meanwhile although despite since"
    ),
    capitalised_openers=words(
        "nobody everyone nothing not now today "
        "here all both each one such and because before during once please let do did does is are "
        "was were can could would should with by from to also instead finally next still thus"
    ),
    speech_verbs=words(
        "said says asked asks replied replies answered cried cries shouted shouts yelled called "
        "whispered whispers exclaimed demanded wondered muttered murmured snapped screamed gasped "
        "added insisted repeated inquired enquired protested begged pleaded roared hissed barked "
        "continued interrupted warned urged told wrote thought growled groaned sighed announced "
        "declared retorted responded stammered shrieked bellowed suggested echoed ask say"
    ),
    lettered_nouns=words(
        "plan vitamin vitamins option type grade class group category appendix annex exhibit "
        "figure table section part phase stage step level model series size block wing gate "
        "terminal hall room building row column point line zone team side track route hepatitis "
        "platform letter key generation gen war schedule form unit variant version sample "
        "drive answer choice flat tower concourse an a minor major node set matrix vector ward lot"
    ),
    dangling_words=words(
        "the a an of in on at to by for from with and or but is are was were be been am as than "
        "that about called named my your his their our its like maybe perhaps um uh er well said "
        "until till into since"
    ),
    dotted_ordinals=False,
    function_words=words(
        "the of and to is that it for with as are be by this from at or have has had not but he "
        "she they we you his her their its were which will would there been what when who i my"
    ),
    subjects=words("nsubj csubj obl:agent nsubj:outer"),
    objects=words("dobj obj iobj dative nsubjpass csubjpass nsubj:pass csubj:pass"),
    agent_markers=words("agent"),
    passive_markers=words("auxpass aux:pass"),
    role_sharers=words("conj appos"),
    noun_modifiers=words("compound flat flat:name"),
    pronouns={
        **dict.fromkeys(["he", "him", "his", "himself"], "masculine"),
        **dict.fromkeys(["she", "her", "hers", "herself"], "feminine"),
        **dict.fromkeys(["it", "its", "itself"], "neuter"),
        **dict.fromkeys(["they", "them", "their", "theirs", "themselves"], "plural"),
    },
    demonstratives=words("this these those such another other same former latter there here"),
    connectives={
        phrase: sense for sense, phrases in _CONNECTIVES.items() for phrase in phrases.split(", ")
    },
)
