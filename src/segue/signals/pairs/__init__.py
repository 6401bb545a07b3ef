"""The sentence encoder's view of sentences, one by one and in pairs."""
