"""The kinds of model, one folder for each. `registry.py` lists them."""
