"""Order a summary's sentences by how its source documents arrange the same content."""
