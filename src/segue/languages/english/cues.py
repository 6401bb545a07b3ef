"""The English words that tie a sentence to others."""

from segue.languages.language import CueWords, words

CUE_WORDS = CueWords(
    definite_articles=words("the"),
    demonstratives=words("this these those that such"),
    placeholders=words("it"),
    placeholder_verbs=words("be seem appear turn take become rain snow happen"),
    persons=words(
        "man woman boy girl child baby person father mother son daughter brother sister husband "
        "wife uncle aunt friend king queen prince princess lady gentleman fellow chief judge guest "
        "wolf fox"
    ),
    person_endings=("er", "or", "ist", "ian", "man", "ent", "ant", "ee", "ess", "ot"),
    place_and_time_prepositions=words("in into near across through during since until throughout"),
    days=words("monday tuesday wednesday thursday friday saturday sunday"),
    always_known=words(
        "world time day night morning evening year week month future past end beginning way sun "
        "moon sky earth public paper work study article post report chapter case fact rest internet"
    ),
    past_modals=words("would could"),
    inserted_connectives=words("however"),
)
