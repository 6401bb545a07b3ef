"""How the bundled `fast` model is trained."""
