"""Where English sentences end."""

from segue.languages.language import SentenceRules, words

SENTENCE_RULES = SentenceRules(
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
        "max min para chap sect suppl vols nr rm eqn thm "
        "alg app appx lem prop def cor tbl lst secs eqns tabs chs cl subsec"
    ),
    citation=(
        r"(?:[Ii]d|[Ii]bid)\. (?:at \W?\d|[§¶])"
        r"|(?:Fed|Civ|Crim|Evid|Cir|Supp|App|Bankr|Proc|Stat|Pub|Reg|Regs|Const|Amend|amend|Cong"
        r"|Sess|Rec|Res|Doc|Exec|Ann|Sup|Super|Mun|Cas|Rul|Treas|Pen|Bus|Gov't|Envtl|Comp|Cal|Del"
        r"|Ill|Ind|Kan|Mass|Miss|Mont|Neb|Nev|Tex|Wash|Wis|Ala|Ark|Ga|La|Me|Mo|Pa|Va|So|Harv|Stan)"
        r"\. ?(?:[\d§¶]|[A-Z][\w']{0,5}\.|[IVX]+[,.]|(?:Code|Law|Laws|Penal|Order|at|art|amend)\b)"
    ),
    after_subject=(
        r" (?:\d[\d.]* )?(?:\w+ly |now |then |also |still |only |never |itself )?"
        r"(?:[a-z]{2,}(?:[^su]s|ed)|is|was|has|had|did|can|cannot|could|will|would|may|must|should"
        r"|made|took|gave|came|went|ran|found|became|rose|fell|and \w+ (?:are|were|have|both))\b"
    ),
    openers=words(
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
    captions=words("Figure Fig. Table Step"),
    speech_clause=r"(?:\w+ly |had )?([a-z]+)\b(?! that|[,:] [\"\u201c])",
    letter_as_word=r"(?!by )[^\WA-Z]*[a-z][^\WA-Z]* I",
)
