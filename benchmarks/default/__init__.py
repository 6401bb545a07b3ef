"""The default model beside `light`: see `__main__`."""
