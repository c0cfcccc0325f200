"""A stand-in for an OpenAI-compatible chat server on loopback, whose answers a test scripts."""

from tests.support.server import Reply, Server


def completion(text, finish_reason="stop", prompt_tokens=None):
    body = {"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}
    if prompt_tokens is not None:
        body["usage"] = {"prompt_tokens": prompt_tokens}
    return Reply(200, body)


def refusal(message, status=400, headers=None, **fields):
    return Reply(status, {"error": {"message": message, **fields}}, headers or {})


CUT_ANSWER = completion("- Half a", finish_reason="length")  # One request, then TooLongError.


class ChatServer(Server):
    """Gives its answers in turn, and then the last one again.

    An answer is text, a Reply, or a function from the prompt to one of them:

        with ChatServer("# Topic", lambda prompt: prompt.upper()) as chat:
            repo.run("draft", *chat.flags)
    """

    def __init__(self, *answers):
        self._answers = list(answers)
        super().__init__(self._answer)
        self.flags = ("--endpoint", self.url, "--model", "m")

    @property
    def prompts(self):
        return [request.body["messages"][-1]["content"] for request in self.requests]

    def _answer(self, request):
        answer = self._answers.pop(0) if len(self._answers) > 1 else self._answers[0]
        if callable(answer):
            answer = answer(request.body["messages"][-1]["content"])
        return answer if isinstance(answer, Reply) else completion(answer)
