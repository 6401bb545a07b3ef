"""Well-ordered German texts written for these tests."""

BRUECKE = [
    "Die Stadt hat am Montag eine alte Brücke über den Mühlbach gesperrt.",
    "In der Brücke hatte ein Prüfer tiefe Risse gefunden.",
    "Diese Risse stammen wohl von einem Hochwasser im Frühjahr.",
    "Deshalb müssen Autofahrer nun einen langen Umweg nehmen.",
    "Der Umweg ärgert vor allem die Bauern.",
    "Sie fordern von der Stadt einen Ersatz.",
]
BIENEN = [
    "Ein Bienenvolk besteht aus einer Königin und vielen Arbeiterinnen.",
    "Die Königin legt jeden Tag Eier.",
    "Aus den Eiern schlüpfen nach drei Tagen Larven.",
    "Diese Larven werden mit Pollen gefüttert.",
    "Danach verpuppen sie sich.",
]
