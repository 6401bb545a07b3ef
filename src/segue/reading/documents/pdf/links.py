"""The areas of a page that lead to a web address."""

import ctypes
from typing import Any, NamedTuple

_MOST_LINKS, _LONGEST_ADDRESS = 1000, 4096


class Link(NamedTuple):
    address: str
    left: float
    right: float
    bottom: float
    top: float


def read_links(document: Any, page: Any) -> list[Link]:
    from pypdfium2 import raw

    links: list[Link] = []
    cursor, link, area = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while len(links) < _MOST_LINKS and raw.FPDFLink_Enumerate(page, cursor, link):
        address = ctypes.create_string_buffer(_LONGEST_ADDRESS)
        if action := raw.FPDFLink_GetAction(link):
            raw.FPDFAction_GetURIPath(document, action, address, len(address))
        if address.value and raw.FPDFLink_GetAnnotRect(link, area):
            sides = *sorted((area.left, area.right)), *sorted((area.bottom, area.top))
            links.append(Link(address.value.decode(errors="replace"), *sides))
    return links
