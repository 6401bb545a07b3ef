"""The papers' own figures, in percent."""

CORPORA = ("earthquakes", "accidents")
TABLE_OF = {"oracle": 2, "resolved": 3, "none": 4}

# For each metric and then the standard model, on Earthquakes and Accidents: accuracy (C).
# A star marks a significant gain, and N is raw ranks. The "1" is as printed.
ORDERING = {
    ("oracle", "PS_BL"): {
        "tau": ("79.5 (3)", "82.0 (3)"),
        "continuity": ("85.2 (4)", "83.3 (3)"),
        "edit": ("86.8 (3)", "82.2 (6)"),
        "standard": ("85.3", "83.2"),
    },
    ("oracle", "PS_M"): {
        "tau": ("86.8 (3)", "85.2* (3)"),
        "continuity": ("85.6 (3)", "85.4* (1)"),
        "edit": ("87.9* (N)", "86.3* (4)"),
        "standard": ("85.3", "81.7"),
    },
    ("resolved", "PS_BL"): {
        "tau": ("71.0 (3)", "73.3 (3)"),
        "continuity": ("76.8* (3)", "74.5 (3)"),
        "edit": ("77.4* (4)", "74.4 (6)"),
        "standard": ("71.7", "73.8"),
    },
    ("resolved", "PS_M"): {
        "tau": ("55.9 (3)", "51.5 (3)"),
        "continuity": ("53.9 (4)", "49.0 (6)"),
        "edit": ("53.9 (4)", "52.3 (5)"),
        "standard": ("49.2", "53.2"),
    },
    ("none", "PS_BL"): {
        "tau": ("82.8 (4)", "82.0 (N)"),
        "continuity": ("78.0 (3)", "84.2* (3)"),
        "edit": ("78.2 (N)", "82.7* (3)"),
        "standard": ("83.7", "80.1"),
    },
    ("none", "PS_M"): {
        "tau": ("86.4* (3)", "85.7* (N)"),
        "continuity": ("84.4* (4)", "86.6* (N)"),
        "edit": ("86.7* (5)", "84.6* (N)"),
        "standard": ("82.6", "77.5"),
    },
}

# Figure 1 follows the best metric wherever it beats the standard model under PS_BL.
FIGURE_1 = (
    ("earthquakes", "oracle", "edit"),
    ("accidents", "oracle", "continuity"),
    ("earthquakes", "resolved", "edit"),
    ("accidents", "resolved", "continuity"),
    ("accidents", "none", "continuity"),
)

# Table 5: the same-cluster test and the full test.
SUMMARIES = {
    ("oracle", "supervised"): ("78.8", "70.9"),
    ("oracle", "continuity"): ("82.5", "72.6*"),
    ("oracle", "edit"): ("81.3", "73.0*"),
    ("none", "supervised"): ("80.0", "72.3"),
    ("none", "continuity"): ("76.3", "72.0"),
    ("none", "edit"): ("78.8", "71.7"),
}

# Barzilay & Lapata, by coreference, syntax and salience: Earthquakes, Accidents, DUC 2003.
CONFIGURATIONS = {
    "+++": (87.2, 90.4, 80.0),
    "-++": (83.0, 89.9, 83.8),
    "---": (81.4, 86.0, 73.8),
}
