"""How good a model is: discrimination, insertion, tau, and whether a difference is real."""
