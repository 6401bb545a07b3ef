"""The recipe for the bundled coreference resolver."""
