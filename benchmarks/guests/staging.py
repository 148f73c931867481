"""Puts a case's pictures in a folder and its pages on loopback. No name or address tells anything of the label."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import urlsplit

from benchmarks.guests.case import Case
from benchmarks.guests.developing import CAMERA, REFERENCE, develop
from tests.support.servers import Received, Site

PHOTO, GALLERY, MAIN_SITE = "guest.jpg", "gallery", "main"


def draw(case: Case, folder: Path) -> None:
    if case.photo:
        develop(case.photo, folder / PHOTO, CAMERA)
    for path, picture in case.pictures.items():
        develop(picture, folder / MAIN_SITE / path.lstrip("/"), REFERENCE)
    for entry in case.gallery:
        for number, picture in enumerate(entry.pictures, 1):
            develop(picture, folder / GALLERY / entry.name / f"view-{number}.jpg", REFERENCE)
        if entry.notes:
            (folder / GALLERY / f"{entry.name}.txt").write_text(entry.notes + "\n", encoding="utf-8")


def write(case: Case, folder: Path) -> None:
    """For a person to look through: the pictures, the pages and the label."""
    folder.mkdir(parents=True, exist_ok=True)
    draw(case, folder)
    for path, page in case.pages.items():
        target = folder / page.site / path.lstrip("/") / "index.html"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(page.html, encoding="utf-8")
    label = {name: getattr(case, name) for name in ("id", "kind", "claim", "start", "truth", "acceptable", "why")}
    label["facts"] = [asdict(fact) for fact in case.facts]
    (folder / "case.json").write_text(json.dumps(label, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


@contextmanager
def staged(case: Case, folder: Path) -> Iterator[dict[str, Any]]:
    """The arguments for `verify`, once `draw` has filled the folder."""
    with Site(folder / MAIN_SITE) as main, Site() as other:
        sites, origins = {"main": main, "other": other}, {"main": main.origin, "other": other.url("", "localhost")[:-1]}
        addresses = {path: origins[page.site] + path for path, page in case.pages.items()}
        for path, page in case.pages.items():
            sites[page.site].routes[path] = Template(page.html).substitute(origins)
        main.routes["/search"] = lambda request: {"results": _found(case, addresses, request)}
        hosts = {name: urlsplit(origin).netloc for name, origin in origins.items()}
        arguments = {
            "claim": case.claim,
            "images": case.photo and folder / PHOTO,
            "gallery": folder / GALLERY if case.gallery else None,
            "url": addresses.get(case.start or ""),
            "facts": [fact.text for fact in case.facts],
            "trust": [hosts["main"]] if case.trusts_main_site else None,
            "search": main.origin,
            "allow": list(hosts.values()),
        }
        yield {name: value for name, value in arguments.items() if value}


def _found(case: Case, addresses: dict[str, str], request: Received) -> list[dict[str, str]]:
    """A stand-in for SearXNG that knows only the case's pages."""
    asked = _words(request.query.get("q", ""))
    results = [
        {"title": page.title, "url": addresses[path], "content": "", "img_src": next(iter(case.pictures), "")}
        for path, page in case.pages.items()
        if asked & _words(page.html)
    ]
    wants_images = request.query.get("categories") == "images"
    return [result for result in results if result["img_src"] or not wants_images]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))
