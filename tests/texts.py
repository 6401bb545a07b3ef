"""Well-ordered texts written for these tests."""

BRIDGE = [
    "The old bridge at Alder Creek was closed on Monday after an inspector found cracks in it.",
    "The cracks had probably been spreading since last spring's floods.",
    "Engineers say that repairing the cracks will take at least six months.",
    "Until then, drivers must take a detour of eleven miles through the hills.",
    "The detour worries local farmers, who use the bridge to get their milk to the dairy.",
    "The farmers have asked the county to put up a temporary crossing.",
]
KITTEN = [
    "One rainy evening, Maya heard a cry behind the bakery.",
    "When she looked, she found a wet kitten in a box.",
    "She took the kitten home and dried it by the stove.",
    "By morning, the kitten was asleep on her pillow.",
]
BEES = [
    "A honeybee colony is made up of one queen and many thousands of workers.",
    "The queen does little but lay eggs.",
    "The eggs hatch after three days into larvae.",
    "Young workers feed the larvae on pollen and honey.",
    "As these workers grow older, they leave the hive to gather nectar.",
    "The nectar is then stored in combs, where it slowly thickens into honey.",
]
STUDY = [
    "Machine translation systems often make mistakes with rare words.",
    "Earlier work has tackled these mistakes with larger vocabularies.",
    "However, larger vocabularies make training slow.",
    "In this paper, we propose a method that spells rare words out letter by letter.",
    "We test the method on four pairs of languages.",
    "Our results show that the method halves the number of mistakes.",
]
ALL = [BRIDGE, KITTEN, BEES, STUDY]
