import json
import time
from contextlib import closing

import pytest

from relnotes import limits
from relnotes.drafting.endpoint import EndpointWriter
from relnotes.drafting.writer import TooLongError
from relnotes.errors import RelnotesError, UsageError
from relnotes.net.chat import Chat
from relnotes.reporter import Reporter
from tests.support.chat import CUT_ANSWER, ChatServer, completion, refusal
from tests.support.server import DROP, Reply, closed_port

VLLM_OVERFLOW = refusal(
    "'max_tokens' or 'max_completion_tokens' is too large: 16000. "
    "This model's maximum context length is 8192 tokens"
)


def ask(url, prompt="Write.", times=1):
    with closing(EndpointWriter(Chat(url, "m", Reporter()))) as writer:
        return [writer.ask(prompt) for _ in range(times)][-1]


def failure(*answers):
    with ChatServer(*answers) as chat, pytest.raises(RelnotesError) as caught:
        ask(chat.url)
    return caught.value


def token_limits(chat):
    return [request.body["max_tokens"] for request in chat.requests]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("\n- One\n", "- One"),
        (completion(None), ""),
        ("<think>a</think>b</think>\n- One", "- One"),
        ("The template opened the tag.</think>- One", "- One"),
        ("- Strip `<think>a</think>` from text", "- Strip `<think>a</think>` from text"),
        (completion([{"type": "thinking"}, {"type": "text", "text": "- One"}]), "- One"),
        (Reply(200, b"\n\n" + json.dumps(completion("- One").body).encode()), "- One"),
        ("a\ud800", "a?"),
    ],
)
def test_the_answer_comes_without_thinking(answer, expected):
    with ChatServer(answer) as chat:
        assert ask(chat.url) == expected


def test_refused_fields_are_swapped_or_dropped_once_for_all_prompts():
    no_limit = refusal("Unsupported parameter. Use 'max_completion_tokens'.", param="max_tokens")
    no_temperature = refusal("Unsupported value: 'temperature' does not support 0")
    with ChatServer(no_limit, no_temperature, "Yes") as chat:
        ask(chat.url, times=2)
    assert [set(request.body) - {"model", "messages"} for request in chat.requests] == [
        {"max_tokens", "temperature"},
        {"max_completion_tokens", "temperature"},
        {"max_completion_tokens"},
        {"max_completion_tokens"},
    ]


def test_thinking_is_turned_off_for_a_server_that_demands_it():
    demand = refusal("parameter.enable_thinking must be set to false for non-streaming calls")
    with ChatServer(demand, "Yes") as chat:
        ask(chat.url, times=2)
    sent = [request.body.get("enable_thinking") for request in chat.requests]
    assert sent == [None, False, False]
    assert "enable_thinking" in str(failure(demand))


def test_a_limit_above_the_models_stays_lowered():
    with ChatServer(refusal("Invalid max_tokens value, the range is [1, 8192]"), "Yes") as chat:
        ask(chat.url, times=2)
    assert token_limits(chat) == [16000, 8000, 8000]


def test_a_limit_that_overflows_the_context_is_lowered_for_that_prompt():
    with ChatServer(VLLM_OVERFLOW, VLLM_OVERFLOW, "Yes") as chat:
        ask(chat.url, times=2)
    assert token_limits(chat) == [16000, 8000, 4000, 16000]


@pytest.mark.parametrize(
    "answer",
    [
        CUT_ANSWER,
        "<think>Let me see",
        VLLM_OVERFLOW,
        refusal("too much", type="exceed_context_size_error"),
        refusal("too much", code="context_length_exceeded"),
        refusal("prompt is too long: 300000 tokens > 200000 maximum"),
        refusal("Context size has been exceeded.", 500),
        refusal("Request too large for m on tokens per min", 429),
        Reply(413, b"<h1>No</h1>"),
    ],
)
def test_what_a_smaller_part_would_cure_is_too_long(answer):
    assert isinstance(failure(answer), TooLongError)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (completion("Half", "content_filter"), "content filter"),
        (refusal("model 'm' not found", 404), "model 'm' not found"),
        (refusal("no", 401), "RELNOTES_WRITER_KEY"),
        (refusal("no", 429, type="insufficient_quota"), "no credit"),
        (refusal("Insufficient Balance", 402), "no credit"),
        (refusal("temperature, max_tokens unsupported, max_completion_tokens"), "status 400"),
        (Reply(200, {"error": {"message": "upstream is down"}}), "upstream is down"),
        (Reply(200, {"choices": [{"message": "text"}]}), "no model's answer"),
        (Reply(200, b"<html>Sign in</html>"), "check --endpoint"),
    ],
)
def test_other_faults_are_named(answer, words, waits):
    error = failure(answer)
    assert words in str(error)
    assert not isinstance(error, TooLongError)
    assert waits == []


@pytest.mark.parametrize(
    ("line", "tokens"), [("- Fix the parser #12\n", 7), ("修复解析器的错误。\n", 5)]
)
def test_a_prompt_that_the_server_cut_in_silence_is_too_long(line, tokens):
    whole = completion("Yes", prompt_tokens=tokens * 600)
    with ChatServer(whole, completion("Yes", prompt_tokens=tokens * 300)) as chat:
        assert ask(chat.url, line * 600) == "Yes"
        with pytest.raises(TooLongError, match="OLLAMA_CONTEXT_LENGTH"):
            ask(chat.url, line * 600)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "7", "x-ratelimit-reset-tokens": "1m"}, 7),
        ({"retry-after-ms": "1500"}, 2),
        ({"x-ratelimit-reset-tokens": "1m2.5s", "x-ratelimit-reset-requests": "9h"}, 63),
        ({"x-ratelimit-remaining-requests": "0", "x-ratelimit-reset-requests": "20ms"}, 1),
        ({}, 60),
    ],
)
def test_a_rate_limit_is_waited_out(headers, seconds, waits):
    with ChatServer(refusal("slow down", 429, headers), "Yes") as chat:
        ask(chat.url)
    assert waits == [seconds]


@pytest.mark.parametrize(
    ("keys", "header"),
    [
        ({}, None),
        ({"RELNOTES_TRANSLATE_KEY": "old"}, "Bearer old"),
        ({"RELNOTES_TRANSLATE_KEY": "old", "RELNOTES_WRITER_KEY": "new\n"}, "Bearer new"),
    ],
)
def test_the_key_comes_from_the_environment(keys, header, monkeypatch):
    for name, value in keys.items():
        monkeypatch.setenv(name, value)
    with ChatServer("Yes") as chat:
        ask(chat.url)
    assert chat.requests[0].headers.get("authorization") == header


def test_an_echoed_key_is_not_shown(monkeypatch):
    monkeypatch.setenv("RELNOTES_WRITER_KEY", "sk-secret")
    assert "(Bad key ***)" in str(failure(refusal("Bad key sk-secret", 401)))


def test_a_redirect_to_another_server_is_not_followed():
    with ChatServer("Yes") as other:
        failure(Reply(307, {}, {"Location": other.url}))
    assert other.requests == []


def test_a_local_server_is_not_asked_through_a_proxy(monkeypatch):
    with ChatServer("proxy") as proxy, ChatServer("direct") as chat:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert ask(chat.url) == "direct"


def test_a_local_server_that_is_down_is_to_be_started():
    with pytest.raises(RelnotesError, match="start the server"):
        ask(closed_port())


def test_a_server_that_is_too_slow_is_named(monkeypatch):
    monkeypatch.setattr(limits, "WRITER_SECONDS", 0.05)
    monkeypatch.setenv("RELNOTES_MAX_WAIT", "0")
    assert "gave no answer in" in str(failure(lambda _: time.sleep(2) or DROP))


@pytest.mark.parametrize(
    "url", ["localhost:1", "http://u:key@localhost", "http://localhost:99999", "http://[:]"]
)
def test_an_odd_address_is_refused(url):
    with pytest.raises(UsageError, match="no plain address"):
        Chat(url, "m", Reporter())
