"""Requests of every kind that writes, and a check of all that they were promised."""

import itertools
import json
import random
from collections import Counter

import httpx

from benchmarks.faults.site import Site

SENDING = ("chat", "streamed chat", "ask", "streamed ask")
KINDS = (*SENDING, "mask", "sms")

_DOMAIN = "@private.example.org"


class Traffic:
    """One for a site. Threads may share it."""

    def __init__(self, site: Site, seed: int = 1) -> None:
        self._site = site
        self._chance = random.Random(seed)
        self._numbers = itertools.count(1)
        self._texts: dict[str, str] = {}
        self._masked: set[tuple[str, str]] = set()
        self._posted: set[str] = set()
        self._answered: set[str] = set()

    def send(self, client: httpx.Client, kind: str) -> str | None:
        """The error, as its status, code and message. With none, the request was acknowledged."""
        number = next(self._numbers)
        # Some values are new, and some are known or are being masked by another request.
        value = self._chance.choice((number, number + 1, self._chance.randint(1, number)))
        text = f"Please write to user{value}{_DOMAIN} soon"
        if kind == "mask":
            return self._mask(client, text)
        if kind == "sms":
            return self._post(client, number)
        sending = self._chat if kind.endswith("chat") else self._ask
        return sending(client, f"m-{number}", text, kind.startswith("streamed"))

    def send_each(self, client: httpx.Client) -> None:
        for kind in reversed(KINDS):
            error = self.send(client, kind)
            assert error is None, f"{kind}: {error}"

    def check(self) -> str:
        """Nothing that is lost comes back, so a check at the end speaks for every moment before."""
        return ", ".join((self.check_placeholders(), self.check_messages(), self.check_log()))

    def _mask(self, client: httpx.Client, text: str) -> str | None:
        response = client.post("/v1/mask", json={"text": text})
        if not (error := _error_in(response)):
            self._masked.add((response.json()["text"], text))
        return error

    def _post(self, client: httpx.Client, number: int) -> str | None:
        message = {"id": f"sms-{number}", "text": f"Paid Rs {number} to Nuala Fenn. Please write"}
        error = _error_in(client.post("/v1/sms", json={"messages": [message]}))
        if not error:
            self._posted.add(message["id"])
        return error

    def _chat(self, client: httpx.Client, model: str, text: str, stream: bool) -> str | None:
        # The model's name is not masked, so it tells what a placeholder at the provider stood for.
        self._texts[model] = text
        body = {"model": model, "messages": [{"role": "user", "content": text}], "stream": stream}
        response = client.post("/v1/chat/completions", json=body)
        if not (error := _error_in(response)):
            choices = [part["choices"][0] for part in _parts(response)]
            said = (choice["delta" if stream else "message"].get("content") for choice in choices)
            assert "".join(filter(None, said)) == text, response.text[:500]
            self._answered.add(response.headers["x-coatcheck-audit-id"])
        return error

    def _ask(self, client: httpx.Client, _: str, text: str, stream: bool) -> str | None:
        response = client.post("/v1/ask", json={"question": text, "stream": stream})
        if not (error := _error_in(response)):
            answer = _parts(response)[-1]
            assert text in answer["answer"], response.text[:500]
            self._answered.add(answer["audit_id"])
        return error

    def check_no_second_meaning(self) -> str:
        """All that holds after a loss, when a value may have a second placeholder, or none."""
        meanings = self._meanings()
        assert len(dict(meanings)) == len(meanings), "One placeholder stood for two values."
        return f"None of {len(meanings):,} placeholders had a second meaning"

    def _meanings(self) -> set[tuple[str, str]]:
        sent = (json.loads(body or "{}") for body in self._site.provider.seen)
        return self._masked | {
            (request["messages"][-1]["content"], self._texts[request["model"]])
            for request in sent
            if request.get("model") in self._texts
        }

    def check_placeholders(self) -> str:
        self.check_no_second_meaning()
        meanings = self._meanings()
        masked, meant = [it for it, _ in meanings], [it for _, it in meanings]
        assert len(set(meant)) == len(meanings), "One value had two placeholders."
        restored = self._site.run("unmask", stdin="\n".join(masked).encode()).splitlines()
        assert restored == meant, "A placeholder was lost, or changed its meaning."
        return f"{len(meanings):,} placeholders mean what they meant"

    def check_messages(self) -> str:
        lost = self._posted - message_ids(self._site, "me")
        assert not lost, f"Acknowledged messages were lost: {sorted(lost)}"
        return f"{len(self._posted):,} acknowledged messages are there"

    def check_log(self) -> str:
        self._site.run("audit", "verify")
        records = list(map(json.loads, self._site.run("audit", "export").splitlines()[:-1]))
        logged = Counter(it["body"].encode() for it in records if it["header"]["type"] == "request")
        seen = Counter(self._site.provider.seen)
        assert not seen - logged, f"The provider saw what the log does not hold: {seen - logged}"
        assert not any(_DOMAIN.encode() in body for body in seen), "A value reached the provider."
        ended = {it["header"]["request"] for it in records if it["header"].get("outcome") == "ok"}
        assert self._answered <= ended, "An answer was given, and its outcome is not in the log."
        return f"the {seen.total():,} requests that the provider saw are in a log that verifies"


def message_ids(site: Site, owner: str) -> set[str]:
    lines = map(json.loads, site.run("--owner", owner, "export").splitlines())
    return {line["data"]["id"] for line in lines if line["type"] == "message"}


def _parts(response: httpx.Response) -> list[dict]:
    if "event-stream" not in response.headers["content-type"]:
        return [response.json()]
    lines = response.text.split("\n")
    return [json.loads(line[6:]) for line in lines if line.startswith("data: {")]


def _error_in(response: httpx.Response) -> str | None:
    error = _parts(response)[-1].get("error")
    assert error or response.is_success, response.text[:500]
    return error and f"{response.status_code} {error['code']}: {error['message']}"
