"""Steps that change one file. Each is whole or absent after a power cut, and can be undone."""

import difflib
from contextlib import ExitStack
from pathlib import Path

from hanoi_pi.config.writing import replace_file
from hanoi_pi.technician.installer.plan import Step


def read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def write(path: Path, content: bytes | None) -> None:
    """None removes the file. A link is not followed: a masked unit is one to /dev/null."""
    if content is None or path.is_symlink():
        path.unlink(missing_ok=True)
    if content is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, content)


def replace(path: Path, content: bytes | None, undo: ExitStack) -> None:
    before = read(path)
    write(path, content)
    undo.callback(write, path, before)


def _differences(before: bytes | None, after: bytes | None) -> list[str]:
    old, new = ((text or b"").decode(errors="replace").splitlines() for text in (before, after))
    return [line for line in difflib.ndiff(old, new) if line[0] in "+-" and line[1:].strip()]


def edit_steps(summary: str, path: Path, content: bytes | None) -> list[Step]:
    """One step that shows the lines it changes, or none if the file is right as it is."""
    before = read(path)
    if before == content:
        return []
    return [Step(summary, lambda undo: replace(path, content, undo), _differences(before, content))]


def _point(link: Path, target: Path) -> None:
    link.parent.mkdir(parents=True, exist_ok=True)
    spare = link.with_name(f".{link.name}.new")
    spare.unlink(missing_ok=True)
    spare.symlink_to(target)
    spare.replace(link)


def link_steps(link: Path, target: Path) -> list[Step]:
    def relink(undo: ExitStack) -> None:
        if link.is_symlink():
            undo.callback(_point, link, link.readlink())
        else:
            undo.callback(write, link, None)
        _point(link, target)

    if link.is_symlink() and link.readlink() == target:
        return []
    return [Step(f"Link {link} to {target}", relink)]
