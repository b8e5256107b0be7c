"""Prepares posts for a classifier: tokens, lemmas, and mentions of places and times."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np
import pandas as pd

from geotext.arrays import Bools
from geotext.classify import lexicon, location_tagger, time_expressions
from geotext.text import scanner
from geotext.text.stream import TokenStream, tokenise

LOC, DATE, TIME, URL = "LOC", "DATE", "TIME", "URL"
_LINK = "ǂlink"  # a word that no one writes, since the tokeniser skips addresses
_ADDRESS = re.compile(r"(?i)(?:https?:|\bwww\.)\S*")


@dataclass(frozen=True, eq=False)
class TokenisedPosts:
    """Posts, with their links replaced by one word, and their tokens."""

    texts: pd.Series
    stream: TokenStream
    with_links: pd.Series

    @classmethod
    def of(cls, texts: pd.Series) -> TokenisedPosts:
        """Clean and tokenise the texts."""
        # Some exports double each apostrophe, as SQL does.
        texts = texts.reset_index(drop=True).astype("str").str.replace("''", "'")
        may_link = texts.str.contains(r"(?i)https?:|www\.")  # which is far quicker to find
        cleaned = texts.mask(may_link, texts[may_link].str.replace(_ADDRESS, f" {_LINK} ", regex=True))
        return cls(cleaned, tokenise(cleaned.to_frame()), texts)

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def bounds(self) -> list[tuple[int, int]]:
        """Where each post's tokens start and end in the stream."""
        return list(pairwise(self.stream.indptr.tolist()))

    @cached_property
    def lemmas(self) -> list[tuple[str, ...]]:
        """The lemmas of each word of the stream's vocabulary."""
        return [(URL,) if word == _LINK else lexicon.lemmas(word) for word in self.stream.words]

    @cached_property
    def common_places(self) -> Bools:
        """Whether each token is a common noun for a place. "Blocks" is one, and "blocked" is not."""
        words = zip(self.stream.words, self.lemmas, strict=True)
        places = [
            own[-1] in lexicon.PLACES and (own[-1] == word or not word.endswith(("ed", "ing"))) for word, own in words
        ]
        return np.array(places, bool)[self.stream.word]

    @cached_property
    def mentions(self) -> list[str]:
        """Each token's kind of mention: LOC, DATE, TIME or "". They are found in the text as it was written."""
        stream = self.stream
        place = location_tagger.tag(stream) | self.common_places
        # The tagger's training posts seldom name a road: the Cedar of Cedar St, and I-90.
        joined = stream.gap[1:] < scanner.PAUSE
        named = self.common_places & stream.capital
        for _ in range(2):
            named[:-1] |= named[1:] & joined & stream.capital[:-1] & ~self._stop_words[:-1]
        short = np.array([len(word) <= 2 and word.isalpha() for word in stream.words], bool)[stream.word]
        number = np.array([word.isdigit() for word in stream.words], bool)[stream.word]
        route = (short & stream.capital)[:-1] & number[1:] & (stream.gap[1:] == scanner.HYPHEN)
        place |= named
        place[:-1] |= route
        place[1:] |= route
        tags = np.where(place & (stream.word != stream.word_numbers.get(_LINK, -1)), LOC, "").astype(object)
        for text, (first, last) in zip(self.texts, self.bounds, strict=True):
            for start, end, kind in time_expressions.find(text.encode()):
                a, b = first + np.searchsorted(stream.offset[first:last], [start, end])
                tags[a:b] = kind
        return list(tags)

    @cached_property
    def _stop_words(self) -> Bools:
        return np.array([word in lexicon.STOP_WORDS for word in self.stream.words], bool)[self.stream.word]

    def paper_tokens(self, replaced: Collection[str] = ()) -> list[list[str]]:
        """Return each post's lemmas less stop words, with each mention of the `replaced` kinds as one token."""
        kept = [[lemma for lemma in own if lemma not in lexicon.STOP_WORDS] for own in self.lemmas]
        word = self.stream.word.tolist()
        tags = [tag if tag in replaced else "" for tag in self.mentions] if replaced else [""] * len(word)
        posts = []
        for first, last in self.bounds:
            tokens = []
            for tag, run in groupby(range(first, last), key=tags.__getitem__):
                if tag:
                    tokens.append(tag)
                else:
                    tokens += [lemma for at in run for lemma in kept[word[at]]]
            posts.append(tokens)
        return posts

    def split_at_mentions(self, post: int) -> list[tuple[str, str]]:
        """Return one post's text in pieces, each with the kind of mention that it is, or ""."""
        stream = self.stream
        text = self.texts[post].encode()  # offsets count bytes
        pieces = []
        done = 0
        for tag, run in groupby(range(*self.bounds[post]), self.mentions.__getitem__):
            if tag:
                tokens = list(run)
                start = int(stream.offset[tokens[0]])
                end = int(stream.offset[tokens[-1]]) + len(stream.spellings[stream.spelling[tokens[-1]]].encode())
                pieces += [(text[done:start], ""), (text[start:end], tag)]
                done = end
        links = iter(_ADDRESS.findall(self.with_links[post]))
        return [
            (re.sub(f" {_LINK} ", lambda word: next(links, word[0]), piece.decode()), tag)
            for piece, tag in (*pieces, (text[done:], ""))
            if piece
        ]
