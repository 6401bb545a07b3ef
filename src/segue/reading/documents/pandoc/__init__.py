"""The formats that Segue does not parse itself, read through pandoc's syntax tree."""
