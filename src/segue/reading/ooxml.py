"""Office Open XML (ECMA-376): a zip archive of XML parts, read as streams and within limits.

Only the parts that hold text are opened, so a missing picture does no harm. Elements are known by
their local names, which the standard's Strict and Transitional forms share.
"""

import io
import posixpath
import zipfile
from collections.abc import Iterator, Mapping
from typing import Any, BinaryIO
from urllib.parse import unquote

from lxml import etree

from segue.core.errors import SegueError
from segue.core.limits import MAX_HELD_XML_NODES, MAX_UNPACKED_BYTES
from segue.progress import step
from segue.reading.binary import OLD_OFFICE, read_bytes

Element = Any
_CHUNK_BYTES = 1 << 16


class Package:
    """`most_tags` bounds the work over all the parts that are read, and `largest_part` each one."""

    def __init__(
        self, stream: BinaryIO, name: str, most_tags: int, largest_part: int = MAX_UNPACKED_BYTES
    ) -> None:
        data = read_bytes(stream, name)
        if data.startswith(OLD_OFFICE):
            raise SegueError(
                f"{name} has a password or is in Office's old format; save it as plain DOCX or XLSX"
            )
        self._name, self._most_tags, self._largest_part = name, most_tags, largest_part
        self._tags = self._bytes = 0
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        members = self._archive.infolist()
        self._members = {m.filename.replace("\\", "/").lstrip("/").lower(): m for m in members}
        # zipfile never yields more than a member's stated size, so a lie gains nothing.
        self._check_size(sum(member.file_size for member in members), MAX_UNPACKED_BYTES)

    def __contains__(self, part: str) -> bool:
        return part in self._members

    def main_part(self, usual: str) -> str:
        return self.related("", "officeDocument") or usual

    def related(self, part: str, kind: str) -> str | None:
        return next(iter(self.relations(part, kind).values()), None)

    def relations(self, part: str, kind: str) -> dict[str, str]:
        """The parts of a kind that `part` points to and that are there, by the pointer's id."""
        folder, listing = posixpath.dirname(part), relationships_of(part)
        found = {}
        for link in self.children(listing, "Relationships") if listing in self else ():
            if link.get("Type", "").endswith(f"/{kind}"):
                path = posixpath.join("/", folder, link.get("Target", "").replace("\\", "/"))
                path = posixpath.normpath(path).lstrip("/").lower()
                if there := [one for one in (path, unquote(path)) if one in self._members]:
                    found[link.get("Id")] = there[0]
        return found

    def children(self, part: str, parent: str) -> Iterator[Element]:
        """Each child of the part's first element of that name, whole, and then forgotten."""
        self._count(part)
        parser = etree.XMLPullParser(
            ["start"], tag=f"{{*}}{parent}", resolve_entities=False, remove_comments=True
        )
        holder, held = None, 0
        for chunk in self._chunks(part):
            if (held := held + chunk.count(b"<") + chunk.count(b"=")) > MAX_HELD_XML_NODES:
                raise SegueError(
                    f"{self._name} has a paragraph, table or row over the limit of "
                    f"{MAX_HELD_XML_NODES:,} XML tags and attributes"
                )
            parser.feed(chunk)
            for _, element in parser.read_events():
                holder = element if holder is None else holder
            if holder is not None and (last := next(reversed(holder), None)) is not None:
                while (child := holder[0]) is not last:  # the last may not be whole yet
                    yield child
                    child.clear()  # removing it whole is quadratic
                    holder.remove(child)
                    held = 0
        parser.close()
        if holder is None:
            raise ValueError(f"{part} has no <{parent}>")
        yield from holder

    def tree(self, part: str) -> Element:
        """The part's root, with all that is in it."""
        self._count(part)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True)
        return etree.fromstring(b"".join(self._chunks(part)), parser)

    def saved_with(self, trees: Mapping[str, Element]) -> bytes:
        """A copy with these parts, changed or new. Every other part keeps its bytes."""
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for part in dict.fromkeys([*self._members, *trees]):
                old = self._members.get(part) or zipfile.ZipInfo(part)
                if part in trees:
                    whole = trees[part].getroottree()
                    data = etree.tostring(whole, encoding="UTF-8", standalone=True)
                else:
                    data = b"".join(self._chunks(part))
                member = zipfile.ZipInfo(old.filename, old.date_time)
                archive.writestr(member, data, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    def _count(self, part: str) -> None:
        """Unpacking is far quicker than parsing, so a part past a limit is refused unparsed."""
        if part not in self._members:
            raise ValueError(f"it has no {part}")
        self._check_size(size := self._members[part].file_size, self._largest_part)
        self._bytes += size  # a part may be pointed to again and again
        self._check_size(self._bytes, 2 * MAX_UNPACKED_BYTES)
        for chunk in self._chunks(part):
            self._tags += chunk.count(b"<") - chunk.count(b"</")
            if self._tags > self._most_tags:
                raise SegueError(
                    f"{self._name} is over the limit of {self._most_tags:,} XML elements"
                )

    def _check_size(self, size: int, limit: int) -> None:
        if size > limit:
            raise SegueError(f"{self._name} unpacks to {size:,} bytes, over the limit of {limit:,}")

    def _chunks(self, part: str) -> Iterator[bytes]:
        member = self._members[part]
        # The standard allows no other method, and zipfile unpacks the others without a bound.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"{part} is packed by a method that Office does not use")
        with self._archive.open(member) as file:
            while chunk := file.read(_CHUNK_BYTES):
                step()
                yield chunk


def relationships_of(part: str) -> str:
    folder, file = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def local_name(element: Element) -> str:
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def attribute(element: Element | None, name: str = "val") -> str | None:
    """In whichever namespace it is."""
    for key, value in () if element is None else element.items():
        if key.rpartition("}")[2] == name:
            return value
    return None


def is_on(value: str | None) -> bool:
    return value not in ("0", "false", "off")
