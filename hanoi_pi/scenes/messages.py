"""The built-in messages, each in several forms from the fullest to the barest."""

from functools import lru_cache

from PIL import Image

from hanoi_pi.exhibit.options import Language
from hanoi_pi.scenes.geometry import Size
from hanoi_pi.scenes.text import Words, fits, paginate

Forms = tuple[Words, ...]


def _moves(count: int, language: Language) -> Words:
    if language == "ja":
        return str(count), "手"
    return str(count), " MOVE" if count == 1 else " MOVES"


def moves_made(count: int, language: Language) -> Forms:
    return _moves(count, language), (str(count),)


def solved(count: int, language: Language) -> Forms:
    if language == "ja":
        return (str(count), "手で", "移動完了"), *moves_made(count, language)
    return moves_made(count, language)


def score(count: int, best: int, language: Language) -> Forms:
    label = "\nベスト" if language == "ja" else "\nBEST "
    return ("".join(_moves(count, language)), f"{label}{best}"), (str(count), f" ★{best}")


def years_left(years: int, language: Language) -> Forms:
    billions = str(round(years / 10**9))
    if language == "ja":
        return ("あと", str(years // 10**8), "億年"), (f"{billions}000000000",)
    return (billions, " BILLION", " YEARS", " LEFT"), (f"{billions}000000000",)


@lru_cache(maxsize=8)
def pages_for(forms: Forms, size: Size, one_page: bool = False) -> tuple[Image.Image, ...]:
    """The fullest form in which nothing but a number has to scroll."""
    for words in forms:
        pages = paginate(words, size)
        wording = tuple(word for word in words if not word.isdigit())
        legible = not wording or fits(paginate(wording, size), size)
        if legible and not (one_page and len(pages) > 1):
            break
    return pages
