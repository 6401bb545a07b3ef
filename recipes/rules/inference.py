"""Fits the two heads on the inference model: a contradiction, and a restatement, in one document.

python -m recipes.rules.inference --data DIR

They learn from the model-labelled pairs in `pairs.txt`, and from near pairs of published text,
which are taken to be neither.
"""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import segue
from recipes.bundling import write_bundled
from recipes.cache import disk_cache
from recipes.published import published
from recipes.rules.fitting import arguments
from recipes.rules.realistic import draft_of
from segue.core.evidence import INFERENCE_HEADS, RULES_PREFIX
from segue.diagnosis.inference import near_pairs, states
from segue.models.storage import read_bundled

_PUBLISHED_WORDS, _LONGEST, _COST = 1500, 1200, 0.003


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", default="default", help="a bundled one")
    args = parser.parse_args()
    pairs, kinds, earlier = [], [], ""
    written = Path(__file__).with_name("pairs.txt").read_text(encoding="utf-8")
    for kind, sentence in re.findall(r"(?m)^([PCNRM]): (.+)", written):
        if kind == "P":
            earlier = sentence
        else:
            pairs.append((earlier, sentence))
            kinds.append(kind)
    model = segue.load("light")
    with disk_cache():
        for sound in published(args.data, "train", _PUBLISHED_WORDS, _LONGEST):
            draft = draft_of(model, sound.text, sound.markup)
            own = [
                (draft.texts[pair.earlier], draft.texts[pair.sentence])
                for pair in near_pairs(draft)
            ]
            pairs += own
            kinds += ["published"] * len(own)
        inputs = np.array(states(pairs))
    fits = [
        LogisticRegression(C=_COST, max_iter=500).fit(inputs, np.array(kinds) == k) for k in "CR"
    ]
    heads = np.array([np.append(own.coef_, own.intercept_) for own in fits], np.float32)
    state = read_bundled(args.model)
    write_bundled(
        replace(state, arrays=state.arrays | {RULES_PREFIX + INFERENCE_HEADS: heads}), args.model
    )


if __name__ == "__main__":
    main()
