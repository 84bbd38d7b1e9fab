"""Countries and languages as people type them, turned into ISO codes."""

import re
from unicodedata import normalize


def _table(text: str) -> dict[str, str]:
    return dict(entry.strip().split(" ", 1) for entry in text.split(","))


_COUNTRIES = """
AD AE AF AG AI AL AM AO AQ AR AS AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR BS BT
BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH
ER ES ET FI FJ FK FM FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GU GW GY HK HM HN HR HT
HU ID IE IL IM IN IO IQ IR IS IT JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS
LT LU LV LY MA MC MD ME MF MG MH MK ML MM MN MO MP MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI
NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN PR PS PT PW PY QA RE RO RS RU RW SA SB SC SD SE SG
SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TC TD TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA UG
UM US UY UZ VA VC VE VG VI VN VU WF WS XK YE YT ZA ZM ZW
"""
_LANGUAGES = """
aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv
dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie
ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv
mg mh mi mk ml mn mr ms mt my na nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn
ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt
tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu
"""
# These are the names that Tavily takes, and it refuses any other.
COUNTRY_NAMES = _table("""
AD andorra, AE united arab emirates, AF afghanistan, AL albania, AM armenia, AO angola,
AR argentina, AT austria, AU australia, AZ azerbaijan, BA bosnia and herzegovina, BB barbados,
BD bangladesh, BE belgium, BF burkina faso, BG bulgaria, BH bahrain, BI burundi, BJ benin,
BN brunei, BO bolivia, BR brazil, BS bahamas, BT bhutan, BW botswana, BY belarus, BZ belize,
CA canada, CF central african republic, CG congo, CH switzerland, CL chile, CM cameroon, CN china,
CO colombia, CR costa rica, CU cuba, CV cape verde, CY cyprus, CZ czech republic, DE germany,
DJ djibouti, DK denmark, DO dominican republic, DZ algeria, EC ecuador, EE estonia, EG egypt,
ER eritrea, ES spain, ET ethiopia, FI finland, FJ fiji, FR france, GA gabon, GB united kingdom,
GE georgia, GH ghana, GM gambia, GN guinea, GQ equatorial guinea, GR greece, GT guatemala,
HN honduras, HR croatia, HT haiti, HU hungary, ID indonesia, IE ireland, IL israel, IN india,
IQ iraq, IR iran, IS iceland, IT italy, JM jamaica, JO jordan, JP japan, KE kenya, KG kyrgyzstan,
KH cambodia, KM comoros, KP north korea, KR south korea, KW kuwait, KZ kazakhstan, LB lebanon,
LI liechtenstein, LK sri lanka, LR liberia, LS lesotho, LT lithuania, LU luxembourg, LV latvia,
LY libya, MA morocco, MC monaco, MD moldova, ME montenegro, MG madagascar, MK north macedonia,
ML mali, MM myanmar, MN mongolia, MR mauritania, MT malta, MU mauritius, MV maldives, MW malawi,
MX mexico, MY malaysia, MZ mozambique, NA namibia, NE niger, NG nigeria, NI nicaragua,
NL netherlands, NO norway, NP nepal, NZ new zealand, OM oman, PA panama, PE peru,
PG papua new guinea, PH philippines, PK pakistan, PL poland, PT portugal, PY paraguay, QA qatar,
RO romania, RS serbia, RU russia, RW rwanda, SA saudi arabia, SD sudan, SE sweden, SG singapore,
SI slovenia, SK slovakia, SN senegal, SO somalia, SS south sudan, SV el salvador, SY syria, TD chad,
TG togo, TH thailand, TJ tajikistan, TM turkmenistan, TN tunisia, TR turkey, TT trinidad and tobago,
TW taiwan, TZ tanzania, UA ukraine, UG uganda, US united states, UY uruguay, UZ uzbekistan,
VE venezuela, VN vietnam, YE yemen, ZA south africa, ZM zambia, ZW zimbabwe
""")
# For providers that take a country only together with a language. Its main market comes first.
MAIN_LANGUAGE = _table("""
US en, DE de, FR fr, ES es, BR pt, CN zh, NL nl, SA ar, AE ar, AR es, AT de, AU en, BE nl, BG bg,
CA en, CH de, CL es, CO es, CZ cs, DK da, EE et, EG ar, FI fi, GB en, GR el, HK zh, HR hr, HU hu,
ID id, IE en, IL he, IN en, IS is, IT it, JP ja, KE en, KR ko, LT lt, LV lv, MX es, MY en, NG en,
NO no, NZ en, PE es, PH en, PK en, PL pl, PT pt, RO ro, RS sr, RU ru, SE sv, SG en, SI sl, SK sk,
TH th, TR tr, TW zh, UA uk, VE es, VN vi, ZA en
""")
_LANGUAGE_NAMES = _table("""
ar arabic, bg bulgarian, bn bengali, ca catalan, cs czech, da danish, de german, el greek,
en english, es spanish, fa persian, fi finnish, fr french, he hebrew, hi hindi, hr croatian,
hu hungarian, id indonesian, it italian, ja japanese, ko korean, ms malay, nl dutch, no norwegian,
pl polish, pt portuguese, ro romanian, ru russian, sk slovak, sr serbian, sv swedish, sw swahili,
ta tamil, th thai, tr turkish, uk ukrainian, ur urdu, vi vietnamese, zh chinese
""")
COMMON_LANGUAGES = frozenset({*_LANGUAGE_NAMES, *MAIN_LANGUAGE.values()})
_COUNTRY_OF = (
    {code.lower(): code for code in _COUNTRIES.split()}
    | {name: code for code, name in COUNTRY_NAMES.items()}
    | _table("uk GB, gbr GB, britain GB, usa US, uae AE, deu DE, fra FR, czechia CZ, türkiye TR")
    | {"great britain": "GB", "united states of america": "US", "hong kong": "HK"}
)
_LANGUAGE_OF = (
    {code: code for code in _LANGUAGES.split()}
    | {name: code for code, name in _LANGUAGE_NAMES.items()}
    | _table("nb no, iw he, jp ja, fil tl, eng en, deu de, ger de, fra fr, spa es, deutsch de")
)
_TAG = re.compile(r"([a-z]+)(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?(?:\.utf-?8)?")


def parse_country(text: object) -> str:
    """The upper-case ISO 3166-1 code of `de`, `UK`, `de-DE` or `Germany`."""
    name = _tidy(text)
    tag = _TAG.fullmatch(name)
    if tag and tag[3] and tag[1] in _LANGUAGE_OF:
        name = tag[3]
    if code := _COUNTRY_OF.get(name.replace(".", "").removeprefix("the ")):
        return code
    raise ValueError(
        f"country: {str(text)[:80]!r} is not known; use a two-letter ISO 3166 code, such as DE."
    )


def parse_language(text: object) -> str:
    """The ISO 639-1 code of `DE` or `German`, with its region where one is given: `pt-BR`."""
    tag = _TAG.fullmatch(_tidy(text))
    if not tag or tag[1] not in _LANGUAGE_OF:
        raise ValueError(
            f"language: {str(text)[:80]!r} is not known; use a two-letter ISO 639 code, such as "
            "de or pt-BR."
        )
    region = {"hans": "CN", "hant": "TW"}.get(tag[2]) or _COUNTRY_OF.get(tag[3])
    return _LANGUAGE_OF[tag[1]] + (f"-{region}" if region else "")


def _tidy(text: object) -> str:
    words = normalize("NFKC", text).lower().split() if isinstance(text, str) else []
    return " ".join(words).strip("\"'“”\ufeff")
