"""The standard ways to escape, encode and take apart a whole text. Each is tried as it stands."""

import base64
import html
import json
import posixpath
import unicodedata
from string import ascii_lowercase
from urllib.parse import quote_plus, unquote_plus

from engine.search.functions.language.primitive import Primitive as P


def shift_letters(text: str, places: int) -> str:
    shifted = ascii_lowercase[places % 26 :] + ascii_lowercase[: places % 26]
    return text.translate(str.maketrans(ascii_lowercase + ascii_lowercase.upper(), shifted + shifted.upper()))


def without_accents(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))


ENCODINGS = (
    P("escape_html", "html.escape({0})", "{0} escaped for HTML", cost=3, noun="escaped"),
    P("unescape_html", "html.unescape({0})", "{0} with its HTML entities decoded", cost=3, noun="text"),
    P("quote_url", 'quote_plus({0}).replace("+", "%20")', "{0} percent-encoded", cost=3, noun="quoted"),
    P("quote_form", "quote_plus({0})", "{0} encoded as a field of a web form", cost=3, noun="quoted"),
    P("unquote_form", "unquote_plus({0})", "{0} percent-decoded", cost=3, noun="text"),
    P("quote_json", "json.dumps({0})", "{0} as a JSON string", cost=4, noun="quoted"),
    P("to_base64", "base64.b64encode({0}.encode()).decode()", "{0} in Base64", cost=3, noun="encoded"),
    P("from_base64", "base64.b64decode({0}).decode()", "{0} decoded from Base64", cost=3, noun="text"),
    P("text_to_hex", "{0}.encode().hex()", "the bytes of {0} in hex", cost=3, noun="encoded"),
    P("text_from_hex", "bytes.fromhex({0}).decode()", "{0} decoded from hex", cost=3, noun="text"),
    P("without_accents", "without_accents({0})", "{0} without accents", cost=3, noun="plain"),
    P("normal_path", "posixpath.normpath({0})", "the path {0} normalised", cost=4, noun="path"),
    P(
        "folder",
        'posixpath.dirname({0}.rstrip("/") or {0}) or "."',
        "the folder of {0}",
        cost=5,
        noun="folder",
    ),
)
PRIMITIVES = (
    *ENCODINGS,
    P(
        "shift_letters",
        "shift_letters({0}, {1})",
        "{0} with each letter moved on by {1}",
        cost=3,
        noun="text",
    ),
)
