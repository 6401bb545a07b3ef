"""Put the sentences that a search returned into an order that reads well."""

import segue

by_relevance = [
    "As these workers grow older, they leave the hive to gather nectar.",
    "A honeybee colony is made up of one queen and many thousands of workers.",
    "The nectar is then stored in combs, where it slowly thickens into honey.",
    "Young workers stay inside and feed the larvae.",
]
print(*segue.order(by_relevance).sentences, sep="\n")
