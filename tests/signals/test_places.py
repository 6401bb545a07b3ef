from itertools import pairwise

import pytest

from segue.annotation.annotator import segment
from segue.languages import ENGLISH
from segue.pretrained.decoder.language_model import language_model
from segue.pretrained.rows import SMOLLM
from segue.reading.record import Record
from segue.signals.context.reading import Reader, Reading
from segue.signals.places import Joint, Place, places_of, plain_places


def places(markdown):
    return places_of(segment(Record(text=markdown, markup="markdown"), ENGLISH))


def test_each_sentence_continues_what_its_structure_says():
    text = """# Tea

Tea is easy. You need:

- Some leaves. Any will do.
- A pot.
  - A clean one.
  - A warm one.
- Water.

Then begin:

1. Boil it.
2. Pour it.

```
brew --slowly
```

That takes a while.

Enjoy it.
"""
    assert places(text) == [
        Place(-1, Joint.HEADING, "\n\nTea:"),
        Place(0),
        Place(1, Joint.ITEM, "\n-"),
        Place(2),
        Place(1, Joint.ITEM, "\n-"),
        Place(4, Joint.ITEM, "\n-"),
        Place(4, Joint.ITEM, "\n-"),
        Place(1, Joint.ITEM, "\n-"),
        Place(7, Joint.ITEM),
        Place(8, Joint.ITEM, "\n-"),
        Place(9, Joint.ITEM, "\n-"),
        Place(10, Joint.OPAQUE, " `brew --slowly`."),
        Place(11, Joint.PARAGRAPH),
    ]


def test_a_heading_ends_a_list():
    second = places("- One thing.\n- Another.\n\n## More\n\n- A third.\n- A fourth.\n")[2:]
    assert second == [Place(1, Joint.HEADING, "\n\nMore:\n-")] * 2


@pytest.mark.parametrize("length", [7, 60, 160])
def test_a_long_text_is_read_in_windows_that_overlap(length):
    sentences = [(number + 1,) * length for number in range(200)]
    reader = Reader(language_model(SMOLLM), "Text:", "That is all.", window=448, carried=96)
    chains = list(reader.chains(sentences, plain_places(200)))
    assert max(sum(map(len, chain[1:])) for chain in chains) <= 448
    assert [chain[-2:] for chain in chains[1:]] == list(pairwise(sentences))


def test_only_carrying_on_a_phrase_counts_as_copying():
    reading = Reading(((0,), (1, 2, 3), (3, 1, 2, 3, 9)), None, None, None)
    assert reading.is_fresh.tolist() == [1, 1, 0, 0, 1]
    assert reading.repeated_share == 1 / 3
