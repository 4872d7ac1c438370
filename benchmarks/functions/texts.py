"""Functions that take texts apart and format them."""

from collections import Counter
from typing import Annotated

Text = Annotated[str, (0, 24)]
Word = Annotated[str, {"pattern": "^[a-z]{1,10}$"}]
Sentence = Annotated[str, {"pattern": "^[A-Za-z][a-z]{0,6}( [A-Za-z][a-z]{0,6}){0,4}$"}]
Name = Annotated[str, {"pattern": "^[A-Z][a-z]{2,7} [A-Z][a-z]{2,8}$"}]
Snake = Annotated[str, {"pattern": "^[a-z]{1,6}(_[a-z]{1,6}){0,3}$"}]
Camel = Annotated[str, {"pattern": "^[a-z]{1,5}([A-Z][a-z]{1,5}){0,3}$"}]
Email = Annotated[str, {"pattern": r"^[a-z]{2,8}@[a-z]{3,7}\.(com|org|io)$"}]
FilePath = Annotated[str, {"pattern": r"^([a-z]{1,5}/){0,3}[a-z]{1,6}\.(py|txt|json)$"}]
Date = Annotated[str, {"format": "date"}]


def slug(title: Sentence) -> str:
    return "-".join(title.lower().split())


def reverse_words(text: Sentence) -> str:
    return " ".join(reversed(text.split()))


def longest_word(text: Sentence) -> str:
    return max(text.split(), key=len)


def word_lengths(text: Sentence) -> list[int]:
    return [len(word) for word in text.split()]


def long_words(text: Sentence) -> str:
    return " ".join(word for word in text.split() if len(word) > 3)


def squash_spaces(text: Text) -> str:
    return " ".join(text.split())


def vowel_count(text: Text) -> int:
    return sum(letter in "aeiou" for letter in text.lower())


def only_digits(text: Text) -> str:
    return "".join(filter(str.isdigit, text))


def truncate(text: Text) -> str:
    return text if len(text) <= 10 else text[:7] + "..."


def strong_password(text: Text) -> bool:
    return len(text) >= 8 and any(letter.isdigit() for letter in text)


def letter_counts(word: Word) -> dict[str, int]:
    return dict(Counter(word))


def are_anagrams(
    first: Annotated[str, {"pattern": "^[a-c]{1,4}$"}], second: Annotated[str, {"pattern": "^[a-c]{1,4}$"}]
) -> bool:
    return sorted(first) == sorted(second)


def pig_latin(word: Word) -> str:
    return word + "way" if word[0] in "aeiou" else word[1:] + word[0] + "ay"


def rot13(word: Word) -> str:
    return "".join(chr((ord(letter) - 84) % 26 + 97) for letter in word)


def surname_first(name: Name) -> str:
    first, last = name.split()
    return f"{last}, {first[0]}."


def login(name: Name) -> str:
    first, last = name.lower().split()
    return first[0] + last


def camel_case(name: Snake) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def snake_case(name: Camel) -> str:
    return "".join(f"_{letter.lower()}" if letter.isupper() else letter for letter in name)


def email_domain(email: Email) -> str:
    return email.split("@")[1]


def mask_email(email: Email) -> str:
    user, host = email.split("@")
    return f"{user[0]}***@{host}"


def file_stem(path: FilePath) -> str:
    return path.split("/")[-1].split(".")[0]


def mask_card(number: Annotated[str, {"pattern": "^[0-9]{12,16}$"}]) -> str:
    return "*" * (len(number) - 4) + number[-4:]


def phone(number: Annotated[str, {"pattern": "^[0-9]{10}$"}]) -> str:
    return f"({number[:3]}) {number[3:6]}-{number[6:]}"


def european_date(date: Date) -> str:
    year, month, day = date.split("-")
    return f"{day}/{month}/{year}"


def dollars(cents: Annotated[int, (0, 10_000_000)]) -> str:
    return f"${cents / 100:,.2f}"


def minutes_and_seconds(seconds: Annotated[int, (0, 5000)]) -> str:
    return f"{seconds // 60}:{seconds % 60:02d}"


def invoice_number(year: Annotated[int, (2000, 2040)], serial: Annotated[int, (1, 9999)]) -> str:
    return f"INV-{year}-{serial:05d}"


def counted_noun(count: Annotated[int, (0, 20)], noun: Word) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def fizz_buzz(n: Annotated[int, (1, 1000)]) -> str:
    return "Fizz" * (n % 3 == 0) + "Buzz" * (n % 5 == 0) or str(n)


def brackets_balanced(text: Annotated[str, {"pattern": "^[()]{0,10}$"}]) -> bool:
    while "()" in text:
        text = text.replace("()", "")
    return not text
