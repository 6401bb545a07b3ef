"""Fit the rules' classifiers on the bundled multilingual model's evidence.

python -m recipes.multilingual.rules --data DIR
"""

from pathlib import Path

import segue
from recipes.cache import disk_cache
from recipes.multilingual.mix import CALIBRATION_SENTENCES
from recipes.multilingual.texts import as_source, read_world, reserved, sample
from recipes.rules.documents import Source
from recipes.rules.fitting import Examples, arguments, fit_networks, save, with_threshold
from recipes.rules.tables import PENALTY, examples_of
from segue.languages.world import MEASURED
from segue.model import Model

FALSE_ALARMS = {
    "off-topic": 0.25,
    "misplaced-sentence": 0.1,
    "misplaced-paragraph": 0.1,
    "abrupt-shift": 0.03,
}
"""What each rule may find in 1,000 words of sound development text."""
LEAST_RECALL = 0.25
"""A rule that finds fewer planted faults would mostly be wrong, and gets no classifier."""


def gathered(model: Model, by_language: list[list[Source]], is_whole: bool) -> dict[str, Examples]:
    """Faults are planted within each language, and one classifier learns from all."""
    every = {rule: Examples() for rule in FALSE_ALARMS}
    for sources in by_language:
        for rule, own in examples_of(model, sources, is_whole, list(FALSE_ALARMS)).items():
            every[rule].names = own.names or every[rule].names
            for part in ("rows", "labels", "spots", "weights"):
                getattr(every[rule], part).extend(getattr(own, part))
    return every


def main(data: Path) -> None:
    model = segue.load("multilingual")
    train, dev = (
        [list(map(as_source, sample(texts(code), CALIBRATION_SENTENCES))) for code in MEASURED]
        for texts in (lambda code: reserved(data, code), lambda code: read_world(data, "dev", code))
    )
    learning, checking = gathered(model, train, False), gathered(model, dev, True)
    thousands = sum(source.words for sources in dev for source in sources) / 1000
    fitted = {}
    for rule, allowed in FALSE_ALARMS.items():
        own = checking[rule]
        classifier = with_threshold(fit_networks(learning[rule], PENALTY), own, allowed * thousands)
        found = own.odds(classifier)[own.labels] > classifier.threshold
        print(f"{rule}: {found.mean():.0%} of {len(found)} planted, in {thousands:.0f},000 words")
        if found.mean() >= LEAST_RECALL:
            fitted[f"{rule}/tables"] = classifier
    save("multilingual", fitted)


if __name__ == "__main__":
    with disk_cache():
        main(arguments(__doc__).parse_args().data)
