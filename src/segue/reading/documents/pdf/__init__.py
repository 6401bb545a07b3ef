"""PDF: glyphs -> lines -> blocks."""
