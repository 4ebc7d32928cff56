"""Every message has its Czech."""

import re
from collections import Counter
from string import Formatter

from babel.messages import extract

from support import SOURCE, czech_messages


def test_every_message_has_its_czech_and_no_translation_is_left_over():
    keywords = extract.DEFAULT_KEYWORDS | dict.fromkeys(("N_", "say", "clause"))
    messages = {found[2] for found in extract.extract_from_dir(SOURCE, keywords=keywords)}
    assert messages == {message.id for message in czech_messages()}


def test_no_message_is_in_two_catalogues():
    assert [text for text, times in Counter(message.id for message in czech_messages()).items() if times > 1] == []


def test_a_translation_has_the_fields_of_its_message():
    def fields(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    for message in czech_messages():
        english, czech = (message.id[0], message.string) if message.pluralizable else (message.id, [message.string])
        assert all(form and fields(form) == fields(english) for form in czech), english


def test_no_message_hides_from_the_catalogue_inside_an_f_string():
    assert not [
        path
        for path in SOURCE.rglob("*.py")
        if re.search(r'f"[^"\n]*\{(_|say|clause)\(', path.read_text(encoding="utf-8"))
    ]
