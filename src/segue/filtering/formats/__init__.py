"""Each format that can be filtered: its records, and how they are written back."""
