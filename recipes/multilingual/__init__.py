"""The multilingual model: run `states`, `train`, `mix` and `rules`, in that order."""
