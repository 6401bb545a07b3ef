"""The command line: parse, call, print. Commands import the rest of Segue only when they run."""
