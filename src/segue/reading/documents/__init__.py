"""Files that hold one text among headings, tables and notes -> its prose, as plain text."""
