"""An assessment -> what is wrong with the text, and how to mend it."""
