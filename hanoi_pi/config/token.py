"""The token that guards the page's controls. No message here may repeat it."""

from pathlib import Path

from hanoi_pi.config.decoding import decode

LARGEST_FILE_BYTES = 4096


class TokenError(ValueError):
    pass


def read_token(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE_BYTES + 1)
        token = decode(data).strip()
    except OSError as error:
        raise TokenError(f"Cannot read the token file {path}: {error.strerror}.") from None
    except ValueError:
        token = ""
    if not (token and len(data) <= LARGEST_FILE_BYTES and token.isascii() and token.isprintable()):
        raise TokenError(f"The token file {path} must hold one line of ASCII characters.")
    return token
