"""Word documents -> blocks."""
