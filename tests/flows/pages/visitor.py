"""The pages, served for real and asked for over HTTP."""

import html
import re
from contextlib import contextmanager
from datetime import UTC, datetime

import pandas as pd
import urllib3

from flows.pages.server import serving_pages

NEXT_RUN = datetime(2026, 4, 2, 6, tzinfo=UTC)
CREDENTIAL = "churn:only-for-these-tests"


class Visitor:
    """One who has logged in."""

    def __init__(self, address, credential):
        self.address, self.credential = address, credential

    def get(self, path, headers=None, method="GET", **query):
        headers = urllib3.make_headers(basic_auth=self.credential) | (headers or {})
        return urllib3.request(
            method, self.address + path, fields=query, headers=headers, redirect=False, retries=0, timeout=60
        )

    def text(self, path, **query):
        body = self.get(path, **query).data.decode().partition("<body>")[2]
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())

    def ids(self, path, **query):
        page = self.get(path, **query).data.decode()
        return [*map(html.unescape, re.findall(r'<a class="id"[^>]*>(.*?)</a>', page))]


@contextmanager
def visiting(root, port=0):
    with serving_pages(root, port, lambda: NEXT_RUN, CREDENTIAL) as address:
        yield Visitor(address, CREDENTIAL)


def issued(root, name, month="2026-03"):
    return pd.read_csv(root / f"out/{month}/{name}.csv", dtype=str)


def refuse(root, name, reason):
    (folder := root / "inbox/rejected/20260402T060000.000000Z").mkdir(parents=True)
    (folder / name).touch()
    (folder / "why.txt").write_text(reason, encoding="utf-8")


def set_language(root, language):
    with (root / "churn.yml").open("a", encoding="utf-8") as settings:
        settings.write(f"language: {language}\n")
