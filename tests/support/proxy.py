"""One owner's view of a gateway, through the official clients or plain HTTP."""

import secrets
from functools import cached_property

import anthropic
import openai

PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}


def user(content):
    return {"role": "user", "content": content}


def assistant(content):
    return {"role": "assistant", "content": content}


def upstreams(provider):
    return {
        "openai_base_url": f"{provider.url}/v1",
        "openai_api_key": "sk-upstream",
        "anthropic_base_url": provider.url,
        "anthropic_api_key": "sk-ant-upstream",
    }


class Tool:
    """A new owner unless one is named, so that placeholders count from 1."""

    def __init__(self, gateway, provider, http, owner=None, key=None):
        self.gateway, self.provider, self._http = gateway, provider, http
        self.owner = owner or secrets.token_hex(6)
        self.key = key or gateway.key("app", self.owner)

    def options(self, suffix=""):
        return {"base_url": self.gateway.url + suffix, "api_key": self.key, "max_retries": 0}

    @cached_property
    def openai(self):
        return openai.OpenAI(**self.options("/v1"))

    @cached_property
    def anthropic(self):
        return anthropic.Anthropic(**self.options())

    @cached_property
    def auditor(self):
        return self.gateway.client("auditor")

    def records_of(self, reply):
        audit_id = reply.headers["x-coatcheck-audit-id"]
        return self.auditor.get(f"/v1/audit/{audit_id}").raise_for_status()

    def request(self, method, path, headers=None, **given):
        headers = {"x-api-key": self.key, **(headers or {})}
        return self._http.request(method, self.gateway.url + path, headers=headers, **given)

    def post(self, path, body, headers=None):
        return self.request("POST", PATHS.get(path, path), headers, json={"model": "m", **body})

    def chat(self, *turns, headers=None, **more):
        messages = [user(turn) if isinstance(turn, str) else turn for turn in turns]
        return self.post("chat", {"messages": messages, **more}, headers)

    def answer(self, *turns, **more):
        return self.chat(*turns, **more).json()["choices"][0]["message"]["content"]

    @property
    def got(self):
        """The provider's latest request."""
        return self.provider.requests[-1].json

    @property
    def got_texts(self):
        """The contents of the latest chat, without the gateway's instruction."""
        return [message.get("content") for message in self.got["messages"][1:]]

    def streamed(self, dialect, prompt):
        """The answer as the SDK's accumulator has it."""
        if dialect == "chat":
            with self.openai.chat.completions.stream(model="m", messages=[user(prompt)]) as stream:
                return stream.get_final_completion().choices[0].message.content
        if dialect == "responses":
            with self.openai.responses.stream(model="m", input=prompt) as stream:
                return stream.get_final_response().output_text
        with self.anthropic.messages.stream(model="m", max_tokens=9, messages=[user(prompt)]) as s:
            return s.get_final_text()

    def plain(self, dialect, prompt):
        if dialect == "chat":
            reply = self.openai.chat.completions.create(model="m", messages=[user(prompt)])
            return reply.choices[0].message.content
        if dialect == "responses":
            return self.openai.responses.create(model="m", input=prompt).output_text
        reply = self.anthropic.messages.create(model="m", max_tokens=9, messages=[user(prompt)])
        return reply.content[0].text
