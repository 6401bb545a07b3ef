"""A summary in its true order, and the three dated reports in `examples/` that it comes from."""

from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"
SUMMARY = [
    "A storm struck the town of Skerry and wrecked forty houses.",
    "Nine boats sank when waves broke the harbour wall.",
    "The army brought generators and water.",
    "The government promised twelve million pounds for rebuilding.",
    "A higher barrier will be built in the autumn.",
]
REPORTS = [
    {"id": path.stem[11:], "date": path.stem[:10], "text": path.read_text(encoding="utf-8")}
    for path in sorted((EXAMPLES / "storm").iterdir())
]


def dated(*dates):
    return [{**report, "date": date} for report, date in zip(REPORTS, dates, strict=True)]
