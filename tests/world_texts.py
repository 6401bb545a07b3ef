"""One small story in several languages, sentence by sentence."""

BRIDGE = {
    "en": [
        "The old bridge over the river was closed on Monday.",
        "An inspector had found deep cracks in two of its pillars.",
        "He said that the cracks were growing quickly.",
        "The town has therefore decided to replace both pillars.",
        "This work will take about six months.",
        "Until then, a ferry will carry people across the river.",
    ],
    "fr": [
        "Le vieux pont sur la rivière a été fermé lundi.",
        "Un inspecteur avait trouvé de profondes fissures dans deux de ses piliers.",
        "Il a déclaré que les fissures s'agrandissaient vite.",
        "La ville a donc décidé de remplacer les deux piliers.",
        "Ces travaux dureront environ six mois.",
        "D'ici là, un bac fera traverser la rivière aux habitants.",
    ],
    "es": [
        "El viejo puente sobre el río se cerró el lunes.",
        "Un inspector había encontrado grietas profundas en dos de sus pilares.",
        "Dijo que las grietas crecían deprisa.",
        "Por eso, el ayuntamiento ha decidido sustituir ambos pilares.",
        "Estas obras durarán unos seis meses.",
        "Hasta entonces, un transbordador llevará a la gente al otro lado del río.",
    ],
    "ru": [
        "Старый мост через реку закрыли в понедельник.",
        "Инспектор обнаружил глубокие трещины в двух его опорах.",
        "Он сказал, что трещины быстро растут.",
        "Поэтому город решил заменить обе опоры.",
        "Эти работы займут около шести месяцев.",
        "До тех пор людей через реку будет перевозить паром.",
    ],
    "ar": [
        "أغلق الجسر القديم فوق النهر يوم الاثنين.",
        "وكان أحد المفتشين قد وجد شقوقا عميقة في اثنتين من دعائمه.",
        "وقال إن الشقوق تتسع بسرعة.",
        "ولذلك قررت المدينة استبدال الدعامتين.",
        "وستستغرق هذه الأعمال نحو ستة أشهر.",
        "وحتى ذلك الحين ستنقل عبارة الناس عبر النهر.",
    ],
    "hi": [
        "नदी पर बना पुराना पुल सोमवार को बंद कर दिया गया।",
        "एक निरीक्षक को इसके दो खंभों में गहरी दरारें मिली थीं।",
        "उसने कहा कि दरारें तेज़ी से बढ़ रही हैं।",
        "इसलिए शहर ने दोनों खंभों को बदलने का फ़ैसला किया है।",
        "इस काम में लगभग छह महीने लगेंगे।",
        "तब तक एक नाव लोगों को नदी पार कराएगी।",
    ],
    "zh": [
        "河上的旧桥在星期一关闭了。",
        "一名检查员在它的两个桥墩上发现了很深的裂缝。",
        "他说这些裂缝正在迅速扩大。",
        "因此，镇政府决定更换这两个桥墩。",
        "这项工程大约需要六个月。",
        "在那之前，将由一艘渡船送人们过河。",
    ],
}
SWAHILI = (
    "Daraja la zamani juu ya mto lilifungwa siku ya Jumatatu. Mkaguzi alikuwa amepata nyufa kubwa "
    "katika nguzo zake mbili. Kazi ya ukarabati itachukua miezi sita."
)
CJK_NOISE = "".join(
    "".join(chr(0x4E00 + (7919 * (15 * run + i) ** 2) % 20_000) for i in range(15)) + "。"
    for run in range(6)
)


def story(code):
    return ("" if code == "zh" else " ").join(BRIDGE[code])
