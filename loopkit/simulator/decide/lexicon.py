"""Everything that the simulated model knows about English. Data only."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


QUESTION_WORDS = _words("what whats which who whom whose when where why how")
AUXILIARIES = _words("is are was were am do does did can could will would should shall has have had")
COMMANDS = _words("""
    add answer book calculate call cancel check choose compare compute convert count create define delete
    describe display divide email explain extract fetch find get give help list look lookup make multiply
    open provide read recall record remind repeat reply report research respond retrieve return run save say
    search send set show state store subtract summarise summarize take tell translate try update use write
""")
WISHES = _words("please pls plz need want wonder wondering curious")
# Verbs that any tool might have in its name, so they say little about which one is meant.
PLAIN_VERBS = _words("get fetch look lookup retrieve check show give tell return call use run provide make")
FILLER = (
    QUESTION_WORDS
    | AUXILIARIES
    | WISHES
    | PLAIN_VERBS
    | _words("""
    a about above after again all also an and another any anything as at back be because been before being
    both briefly but by current currently d detail details dont each earlier either else even ever every
    everything exact exactly few first following for from going hello here hey hi him his her i if in info
    information instead into it its just kindly know later lets let like ll m many me mine more moment most
    much must my next no not now of off ok okay on once one only onto or other our out over per quick quickly
    re really right s said same say says see so some something soon still such t than thank thanks that the
    their them then there these they thing things this those three through to today together tomorrow
    tonight too tool tools twice two u up us using ve versus very via vs we well whether while with yes
    yesterday yet you your he she
""")
)
GREETINGS = _words("hello hi hey howdy greetings morning afternoon evening")
THANKS = _words("thanks thank cheers")
SMALL_TALK = _words("good great claude friend everyone doing nice meet lot world") | GREETINGS | THANKS
NUDGES = frozenset({"continue", "go on", "carry on", "keep going", "go ahead", "proceed"})
NEGATIONS = _words("no not never dont don doesn isn aren cannot without non avoid")
NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
MONTHS = "January|February|March|April|May|June|July|August|September|October|November|December"
DAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday|today|tomorrow|yesterday"
COUNTRIES = _words("""
    argentina australia brazil canada china egypt england france germany ghana india ireland italy japan kenya
    mexico netherlands nigeria norway pakistan peru poland portugal scotland spain sweden usa
""")
CURRENCIES = "dollars euros pounds yen usd eur gbp jpy"
LANGUAGES = "french spanish german italian portuguese japanese chinese english"
UNITS = "celsius|fahrenheit|kelvin|metric|imperial"

OPENERS = "met|meet|saw|told|dear|ask|contact|introducing"
# Any advice on any tool might have these, so they say nothing of its subject.
ADVICE_WORDS = "user ask asks question request answer response assistant always whenever function"

# The words on the left stand for one another. They, and those on the right, point at a name that has one.
HINTS = {
    "weather temperature forecast": "rain snow sunny warm warmer warmest cold colder coldest hot hotter wind"
    " windy storm freezing umbrella coat jacket wear sunscreen outside degrees cloudy foggy",
    "time": "clock late",
    "date": "day",
    "distance": "far",
    "price cost": "expensive cheap cheaper worth",
    "stock ticker": "available inventory left shares trading quote",
    "inventory availability": "stock available left",
    "currency exchange": CURRENCIES,
    "balance": "money funds",
    "billing": "invoice charged refund payment",
    "population": "people inhabitants residents bigger",
    "customer": "buyer client",
    "news": "headlines",
    "event calendar meeting": "appointment agenda",
    "reminder": "remind",
    "flight": "fly plane",
    "hotel": "room stay",
    "restaurant": "eat dinner lunch",
    "recipe": "cook bake",
    "music song": "listen play",
    "image picture": "draw photo",
    "joke": "laugh funny",
    "dice die": "roll",
    "coin": "heads toss",
    "translate translation": LANGUAGES,
    "sql database db": "select",
    "directory folder": "",
    "docs documentation": "manual handbook",
    "search find": "research google",
    "email mail": "",
    "send": "email mail message tell notify forward post",
    "delete remove": "erase rid",
    "create": "make new add open schedule put",
    "update set": "change edit remind timer alarm",
    "book reserve": "",
    "save write store": "create keep jot add make take record remember",
    "withdraw withdrawal": "take",
    "convert conversion": "exchange",
    "define definition": "mean",
    "location city": "where",
    "age": "old years",
    "weight": "weigh",
    "height": "tall",
    "name": "called",
    "job occupation": "work",
    "positive": "love great good excellent happy",
    "negative": "hate terrible bad awful angry",
    "add addition sum plus": "total",
    "subtract subtraction minus": "difference",
    "multiply multiplication": "times product",
    "divide division": "quotient",
    "calculate calculator": "compute plus minus times divide multiply",
}

# What an argument holds, going by a word in its name.
KINDS = {
    "id": "id ids isbn sku ref reference code number",
    "email": "email mail",
    "url": "url uri link website",
    "path": "path file filename filepath directory folder dir",
    "date": "date day deadline due birthday",
    "time": "time",
    "unit": "unit units",
    "phone": "phone telephone mobile",
    "expression": "expression formula equation",
    "query": "query queries q keyword keywords search term terms topic question",
    "text": "text body message msg content note summary thought description comment reason answer prompt"
    " subject title response task command script",
    "place": "city cities location place town country region origin destination timezone zone address street",
    "company": "company organisation organization employer",
    "person": "name names person author user username customer recipient contact",
}
# Words that come just before the value of an argument whose name begins with the word on the left.
LEAD_INS = {
    "from": "from",
    "origin": "from",
    "source": "from",
    "to": "to into in",
    "destination": "to",
    "target": "to into in",
    "recipient": "to",
    "city": "in",
    "location": "in at",
    "company": "at from for",
    "author": "by",
    "amount": "$ € £",
    "price": "$ € £",
    "total": "$ € £",
    "cost": "$ € £",
}
PREPOSITIONS = _words("in for at of about from to between on named called than")
# A tool described with one of these takes the model's answer and looks nothing up.
ANSWER_TOOL_WORDS = _words("final submit extract respond answer output")
# A search described with one of these has said when to reach for it, or that it covers most things.
CATCH_ALL_WORDS = _words("when whenever any anything first web internet wikipedia knowledge")
SEARCH_WORDS = _words("search searches retrieve retrieves retriever look lookup")
# Asking only this of a search needs its list of hits, and not the documents.
LISTING_WORDS = _words("find search list which")
READING_WORDS = _words("read open fetch full say says summarise summarize tell quote show what")
ALL_OF_THEM = _words("all each every compare")
NAME_PARTS = {"firstname": 0, "givenname": 0, "lastname": -1, "familyname": -1, "surname": -1}
NAME_PARTICLES = _words("de da del van von der es upon")
BETWEEN_LABEL_AND_VALUE = "is are id number no of with the a an was as"
ASKING_FOR_A_SEARCH = "search find research web online internet mention list"
# A tool whose name opens with one of these changes something.
ACTIONS = _words(
    "save send delete remove cancel create update write withdraw deposit transfer refund pay post book set"
)
RECORDING_VERBS = _words("record save create add register log store")
