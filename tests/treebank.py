"""CoNLL-U written for these tests, from a short notation."""


def conllu(*sentences):
    """A word is FORM/UPOS/HEAD/DEPREL, and may add /ENTITY. A string with # is a comment."""
    blocks = []
    for sentence in sentences:
        if sentence.startswith("#"):
            blocks.append(f"{sentence}\n")
            continue
        for number, word in enumerate(sentence.split(), start=1):
            form, pos, head, label, *entity = word.split("/", 4)
            misc = f"Entity={entity[0]}" if entity else "_"
            blocks.append(f"{number}\t{form}\t_\t{pos}\t_\t_\t{head}\t{label}\t_\t{misc}\n")
        blocks.append("\n")
    return "".join(blocks)


# Only these chains tell that the beast is the dog, and that the two cats are different cats.
CHAINED = conllu(
    "The/DET/2/det/(e1 dog/NOUN/3/nsubj/e1) chased/VERB/0/root a/DET/5/det/(e2 cat/NOUN/3/obj/e2)",
    "Another/DET/2/det/(e3 cat/NOUN/3/nsubj/e3) saw/VERB/0/root the/DET/5/det/(e1 "
    "beast/NOUN/3/obj/e1)",
    "It/PRON/2/nsubj/(e3) ate/VERB/0/root fish/NOUN/2/obj",
    "Fish/NOUN/2/nsubj pleased/VERB/0/root it/PRON/2/obj/(e3)",
)
