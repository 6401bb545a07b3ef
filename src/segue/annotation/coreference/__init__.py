"""Which mentions refer to the same thing: a mention-ranking resolver, and users' own chains."""
