"""The BERT family: a sentence, or a pair of them, goes in, and its states come out."""
