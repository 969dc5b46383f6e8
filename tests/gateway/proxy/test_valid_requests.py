"""A request that a provider would accept is still accepted once masked."""

import json
import runpy
import threading
import typing
from pathlib import Path

import pytest
from typing_extensions import get_type_hints, is_typeddict

from coatcheck.admin.keys import Role, create_key
from coatcheck.gateway.dialects.chat import CHAT
from coatcheck.gateway.dialects.messages import MESSAGES
from coatcheck.gateway.dialects.responses import RESPONSES
from coatcheck.gateway.egress.outbound import Opaque
from coatcheck.gateway.proxy.outline import RequestWalk
from coatcheck.masking.policy import MediaRule, ProxyRules
from coatcheck.prompts.json_schema import unions_in
from coatcheck.prompts.layout import PROXY_INSTRUCTION
from tests.support.provider import Raw
from tests.support.proxy import Tool, user
from tests.support.vendors import Call, says, whole

SCRIPT = runpy.run_path(Path(__file__).parents[3] / "scripts" / "write_protocol.py")
HI = {"messages": [user("Hi")]}


def sent(tool, path, body):
    tool.post(path, body).raise_for_status()
    return tool.got


def test_there_is_one_system_message_and_the_clients_comes_first(tool):
    own = {"role": "system", "content": "Be brief."}
    both = own | {"content": f"Be brief.\n\n{PROXY_INSTRUCTION}"}
    assert sent(tool, "chat", {"messages": [own, user("Hi")]})["messages"] == [both, user("Hi")]
    got = sent(tool, "responses", {"input": [own, user("Hi")]})
    assert (got["input"][0], "instructions" in got) == (both, False)
    header = {
        "type": "text",
        "text": "x-anthropic-billing-header: cc_version=2.1.80.a3f; cch=00000;",
    }
    ours = {"type": "text", "text": PROXY_INSTRUCTION}
    assert sent(tool, "messages", HI | {"system": [header]})["system"] == [header, ours]


def examples_of(holder, seen):
    """An object of this type for each word and each number that it can hold, at any depth."""
    hints = {n: list(SCRIPT["options_of"](hint)) for n, hint in get_type_hints(holder).items()}
    marks = {
        name: option.__args__[0]
        for name in ("type", "role")
        for option, _ in hints.get(name, [])[:1]
        if typing.get_origin(option) is typing.Literal
    }
    for name, options in hints.items():
        for option, is_listed in options:
            if typing.get_origin(option) is typing.Literal:
                values = [(word, word) for word in option.__args__ if isinstance(word, str)]
            elif option in (int, float) and all(other is not str for other, _ in options):
                values = [(100000, "100000")]
            elif is_typeddict(option) and (option, holder, name) not in seen:
                values = examples_of(option, seen.__ior__({(option, holder, name)}))
            else:
                values = []
            yield from ((marks | {name: [v] if is_listed else v}, text) for v, text in values)


@pytest.mark.parametrize("dialect", [CHAT, RESPONSES, MESSAGES], ids=lambda dialect: dialect.name)
def test_no_word_or_setting_of_the_sdks_types_is_scanned(dialect):
    rules, scanned, count = ProxyRules(media=MediaRule.ALLOW, remote_tools=True), [], 0
    for request, text in examples_of(SCRIPT["REQUESTS"][dialect.name], set()):
        if request.keys() & {"thread", "background_options"}:
            continue  # These are refused.
        passages, count = [], count + 1
        outline = RequestWalk(rules, Opaque, str, lambda _: False).outline(request, dialect)
        for slot in (slot for turn in outline.turns for slot in turn.slots):
            slot.edits(slot.text, lambda passage, seen=passages: seen.append(passage) or [])
        if any(passage.text == text and not passage.is_name for passage in passages):
            scanned.append(json.dumps(request))
    assert scanned == [], "Run scripts/write_protocol.py."
    assert count > 100


@pytest.mark.parametrize(
    ("path", "settings"),
    [
        ("chat", {"reasoning": {"effort": "xhigh"}, "max_price": 0.5}),
        ("chat", {"provider": {"max_price": {"prompt": 100000}}}),
        ("messages", {"output_config": {"task_budget": {"type": "tokens", "total": 100000}}}),
        ("messages", {"fallbacks": [{"model": "b", "output_config": {"effort": "xhigh"}}]}),
        ("messages", {"container": {"skills": [{"skill_id": "skill_01Hq7ZpK3vXw9RtB2mNc5LdY"}]}}),
        ("messages", {"fallback_credit_token": {"token": "fct_01Hq7ZpK3vXw9RtB2mNc5LdY"}}),
        *(
            ("messages", {"tools": [{"name": "web_search", "user_location": {"timezone": zone}}]})
            for zone in ("Europe/Sofia", "America/Sao_Paulo", "Australia/Adelaide")
        ),
        *(
            ("chat", {"model": name})
            for name in ("~anthropic/claude-latest", "openai/gpt-4o@preset/support", "qwen3@q4_k_m")
        ),
    ],
)
def test_settings_leave_as_they_came(tool, path, settings):
    got = sent(tool, path, {"messages": [user("The fee is $100,000, or $0.5")]} | settings)
    assert {name: got[name] for name in settings} == settings


def function(schema):
    return {"tools": [{"type": "function", "function": {"name": "do", "parameters": schema}}]}


def test_a_schemas_keys_choices_and_references_stay(tool):
    address = "https://schemas.corp.example/order.json"
    properties = {
        "kwargs": {"$ref": f"{address}#/$defs/Line"},
        "search": {"type": "string"},
        "amount": {"type": "integer", "enum": [100, 250]},
    }
    schema = {
        "$id": address,
        "properties": properties,
        "required": ["kwargs"],
        "$defs": {"Line": {}},
    }
    got = sent(tool, "chat", {"messages": [user("password: search")]} | function(schema))
    assert got["tools"][0]["function"]["parameters"] == schema


def test_a_private_key_has_a_valid_alias(tool):
    def schema(key):
        properties = {key: {"type": "number"}, "same": {"$ref": f"#/properties/{key}"}}
        return {"properties": properties, "required": [key]}

    tool.provider.reply = says(Call("do", '{"email_1": "#amount_1"}'))
    for _ in ("masked", "replayed"):
        reply = tool.chat("Pay $1,250", **function(schema("ines@fernmail.example"))).json()
        got = tool.got["tools"][0]["function"]["parameters"]
        assert (list(got["properties"]), got["required"]) == (["email_1", "same"], ["email_1"])
        assert got["properties"]["same"] == schema("email_1")["properties"]["same"]
        call = reply["choices"][0]["message"]["tool_calls"][0]["function"]
        assert json.loads(call["arguments"]) == {"ines@fernmail.example": 1250}


def test_a_strict_schema_keeps_within_anthropics_unions_and_gives_numbers(tool):
    properties = {f"n{n}": {"type": "integer"} for n in range(17)} | {
        "o": {"type": ["string", "null"]}
    }
    tools = [{"name": "do", "strict": True, "input_schema": {"properties": properties}}]
    tool.provider.reply = says(Call("do", '{"n0": 1, "n15": "7", "n16": "#amount_1"}'))
    reply = tool.post("messages", {"messages": [user("Pay $1,250")], "tools": tools}).json()
    assert unions_in(tool.got["tools"]) == 16
    assert reply["content"][0]["input"] == {"n0": 1, "n15": 7, "n16": 1250}


def test_a_shells_secrets_are_refused_or_sent_whole(tool, with_key):
    secrets = [{"domain": "api.example", "name": "K", "value": "sk-aZ3kQ9xW2mB7pL4vN8"}]
    shell = {"type": "shell", "environment": {"network_policy": {"domain_secrets": secrets}}}
    assert tool.post("responses", {"input": "Hi", "tools": [shell]}).status_code == 422
    assert sent(with_key(policy="lenient"), "responses", {"input": "Hi", "tools": [shell]})[
        "tools"
    ] == [shell]


def test_a_providers_own_media_goes_back_and_no_other(tool):
    source = {"type": "base64", "media_type": "application/pdf", "data": "JVBERi0xLjQK"}
    fetched = {"type": "web_fetch_result", "content": {"type": "document", "source": source}}
    turn = {"role": "assistant", "content": [{"type": "web_fetch_tool_result", "content": fetched}]}
    history = {"messages": [user("Fetch it"), turn, user("And?")]}
    assert tool.post("messages", history).status_code == 400
    tool.provider.reply = whole(turn)
    tool.post("messages", {"messages": [user("Fetch it")]})
    assert sent(tool, "messages", history)["messages"][1] == turn


@pytest.mark.parametrize(
    ("path", "more"),
    [
        ("messages", {"fallbacks": [{"model": "opus"}]}),
        ("messages", {"tools": [{"type": "advisor_20260301", "name": "advisor", "model": "opus"}]}),
        ("chat", {"models": ["m", "opus"]}),
        ("chat", {"extra_body": {"fallbacks": ["opus"]}}),
    ],
)
def test_no_field_gets_round_a_keys_models(with_key, path, more):
    limited = with_key(models=("m",))
    assert (limited.post(path, HI | more).status_code, limited.provider.requests) == (403, [])
    car = {"properties": {"model": {"default": "opus"}}, "examples": [{"model": "opus"}]}
    assert limited.post("chat", HI | function(car)).status_code == 200


def test_a_websocket_is_told_to_fall_back(tool):
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket"}
    assert tool.request("GET", "/v1/responses", upgrade).status_code == 426


def test_what_may_have_been_paid_for_is_not_sent_again(start_tool):
    tool, never = start_tool(provider_timeout=0.2), threading.Event()
    tool.provider.reply = Raw([never], headers={"content-type": "application/json"})
    with pytest.raises(Exception, match="504"):
        tool.openai.with_options(max_retries=2).chat.completions.create(model="m", **HI)
    never.set()
    assert len(tool.provider.requests) == 1


def test_a_proxy_key_reaches_nothing_that_other_tools_sent(tool, http):
    session = {"X-Coatcheck-Session": "desk"}
    tool.chat("password: Tr0ut-Lake77", headers=session)
    key = create_key(tool.gateway.services, Role.PROXY, tool.owner).key
    other = Tool(tool.gateway, tool.provider, http, tool.owner, key)
    tool.provider.reply = says("#secret_1")

    assert other.answer("Say it", headers=session) == other.answer("Say it") == "#secret_1"
    assert other.chat("Hi", headers={"X-Coatcheck-Project": "hr"}).status_code == 403
    assert other.request("GET", "/v1/models").status_code == 200
    paths = http.get(f"{tool.gateway.url}/schema/openapi.json").json()["paths"]
    for path, methods in paths.items():
        for method, route in methods.items():
            if route.get("security") and "proxy" not in route.get("tags", ()):
                assert (
                    other.request(method, path.replace("{", "").replace("}", "")).status_code == 403
                )
