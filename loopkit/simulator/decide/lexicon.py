"""Everything that the simulated model knows about English. Data only."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


QUESTION_WORDS = _words("what whats which who whom whose when where why how")
AUXILIARIES = _words("is are was were am do does did can could will would should shall has have had")
SUBJECTS = _words("i we he she they it you there this")
DETERMINERS = _words("a an the my our your his her their its this that these those some")
PREPOSITIONS = _words("in for at of about from to into between on with by as under near than called named")
NEGATIONS = _words("no not never don doesn didn isn won shouldn cannot dont without except nor avoid false")
CONDITIONS = _words("if unless until provided assuming")
HEDGES = _words("maybe perhaps might wait actually yet later kidding joke sure suppose imagine example")
VAGUE = _words("""
    all every each other another last latest first mine myself
    next previous old same ones them half rest usual broken wrong bad unused few many home here general
    or before after when while again instead both whichever whatever yesterday week weekend ago best
""")
READ_VERBS = _words("""
    get look lookup find fetch search list read show return report check tell retrieve calculate compute
    convert evaluate count describe translate give view see query define compare track estimate display
    provide summarise summarize open pull research solve determine verify validate know recommend suggest
""")
WRITE_VERBS = _words("""
    add append approve archive assign book buy cancel change charge clear close create delete deploy drop
    edit execute insert issue kill lock log mark modify move pay place post publish put record refund remove
    rename replace reserve reset restart save schedule send set start submit transfer turn update write
""")
REMARK_VERBS = _words("describe state answer reply respond report summarise summarize keep be use thanks")
NAMING_VERBS = _words("use using call run invoke try")
POLITENESS = _words("please pls now right away me us it him and s is just also up out exactly")
ABOUT_A_CALL = _words("id number tool once argument set text")
# An order to change something may hold only these. A question may hold all of FILLER.
SMALL_WORDS = DETERMINERS | PREPOSITIONS | NAMING_VERBS | POLITENESS | ABOUT_A_CALL
EMPTY_WORDS = _words("""
    any anything available be been being current currently d detail details doing each exact going got all
    happening info information left let like ll looking m many moment much need outside over re remain result
    say says so still t then ve want whether if yet both met take bring cost costs come full step
""")
GREETINGS = _words("hello hi hey howdy greetings morning afternoon evening")
THANKS = _words("thanks thank cheers")
FILLER = SMALL_WORDS | QUESTION_WORDS | AUXILIARIES | SUBJECTS | READ_VERBS | EMPTY_WORDS | {"hello", "hi"}
SMALL_TALK = GREETINGS | THANKS | _words("good great claude everyone nice meet lot very help needed ok")
NUDGES = frozenset({"continue", "go on", "carry on", "keep going", "go ahead", "proceed"})
NAME_PARTICLES = _words("de da del di van von der am upon la le el al bin")
ONES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: value for value, word in enumerate(f"{ONES} seventeen eighteen nineteen".split())}
NUMBERS |= {word: 20 + 10 * index for index, word in enumerate(TENS.split())}
MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
SIGNS = {"$": "dollars", "€": "euros", "£": "pounds", "%": "percent"}
UNITS = "dollars euros pounds cents percent seconds minutes hours days weeks months years km miles kg times"
# After a comma, one of these says where a city is, and is not the next city of a list.
REGIONS = _words("""
    australia brazil canada china egypt england france germany india ireland italy japan kenya mexico norway
    peru portugal scotland spain sweden usa california florida illinois maine ohio ontario oregon texas
""")
# The words on the left stand for one another. Those on the right point at a tool that has one on the left.
RELATED = {
    "weather temperature forecast": "rain snow sunny warm cold hot wind umbrella coat jacket degrees",
    "distance": "far apart",
    "price cost amount total": "much expensive worth trading dollars",
    "stock inventory quantity": "many available left units copies",
    "percent percentage brightness volume tip discount": "",
    "balance": "money funds",
    "currency exchange": "much",
    "population people guests party": "live person",
    "status track": "up down running healthy online where shipped arrive delivered late delayed",
    "package parcel shipment delivery": "",
    "event calendar meeting appointment": "",
    "define definition meaning dictionary": "",
    "directory folder": "",
    "author": "wrote written",
    "email mail": "message",
    "age": "old years",
    "name": "called",
    "task todo": "list",
    "dice die": "",
    "positive": "love great good excellent happy",
    "negative": "hate terrible bad awful angry",
    "job occupation company": "work",
}
# A tool whose action is on the left also takes an order that opens with a word on the right.
ACTIONS = {
    "delete remove": "erase",
    "create add schedule": "make open",
    "save store record": "add make take create",
    "update set change": "",
    "book reserve": "",
    "turn switch": "",
    "transfer": "move send",
    "reminder": "remind",
}
OPERATORS = {"+": "add addition sum plus", "-": "subtract subtraction difference minus"}
OPERATORS |= {"*": "multiply multiplication product times", "/": "divide division quotient", "**": "power"}
MATH_WORDS = "two numbers integers values together first second one another other base floats e"
# What a parameter holds, going by a word in its name.
KINDS = {
    "id": "id ids isbn sku ref reference number",
    "email": "email mail",
    "url": "url uri link website",
    "path": "path file filename filepath directory folder dir",
    "date": "date day deadline due birthday",
    "time": "time",
    "phone": "phone telephone mobile",
    "expression": "expression expr formula equation",
    "code": "sql command script statement regex",
    "query": "query queries q keyword keywords search term topic question",
    "text": "text body message msg content note thought comment answer prompt response",
    "title": "title task subject summary description reason todo",
    "place": "city cities location place town country region origin destination timezone address street",
    "person": "name names person author customer recipient contact assignee guest company employer",
}
# The prepositions that come before the value of a parameter with this word in its name, or of this kind.
LEAD_INS = {
    "from origin source old start": "from replace",
    "to destination target new end recipient assignee language": "to into with in",
    "place path": "in at for near of",
    "company employer": "at from of with",
    "author artist": "by",
    "job role occupation": "as",
}
