"""Record -> Document: sentences, the parse, mentions and roles, the encoder."""
