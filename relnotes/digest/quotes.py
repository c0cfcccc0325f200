"""A comment without what it quotes: a mail that it answers, or another person's report."""

import re
from dataclasses import dataclass

from relnotes.digest.report_parser import ReportParser

# A time or an address tells a mail program's line from a sentence about who wrote what.
_OF_MAIL = r"(?=[^\n]{0,120}?(?:\d:\d\d|@))"
_MAIL_QUOTE = re.compile(
    rf"在 ?\d{{4}}{_OF_MAIL}[^\n]{{0,200}}?写道[:：]"
    rf"|\bOn {_OF_MAIL}[^\n]{{0,60}}?\d{{4}}[^\n]{{0,200}}?\swrote:"
    r"|(?<!\S)(?:\S{1,60} )?\S{1,60}@\S{1,60} ?于 ?\d{4}[^\n]{0,60}?写道[:：]"
    r"|(?<!-)-{2,40} ?(?i:原始邮件|回复的原邮件|(?:Original|Replied) Message) ?-{2}"
    r"|(?:(?<![-_])[-_]{2,40}(?: ?Original ?-{2,40})?\s{0,4})?(?:发件人|\bFrom) ?[:：]"
    r"(?=[^\n]{0,200}?\s(?:发送时间|日期|Sent|Date) ?[:：])"
)
_MAIL_FOOTER = re.compile(r"(?m)(?:^> ?)?(?:— ?\n?(?:> ?)?)?Reply to this email directly")
_QUOTE = re.compile(r"(?:^ {0,3}>.*\n?)+", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^[> ]+", re.MULTILINE)


@dataclass(frozen=True)
class Unquoted:
    """A comment's own words."""

    text: str
    is_mail: bool
    had_quote: bool


def unquote(text: str, parser: ReportParser) -> Unquoted:
    """Remove a quoted mail, a mail's footer and quoted reports from a comment."""

    def unless_report(quote: re.Match[str]) -> str:
        fields = parser.read(_QUOTE_MARK.sub("", quote[0]))
        return "" if fields.get("done") or fields.get("next") else quote[0]

    mail = _MAIL_QUOTE.search(text)
    if mail:
        rest = text[mail.end() :].lstrip()
        # Where `>` sets the quote apart, the person may have written under it.
        quoted = _QUOTE.match(rest)
        text = text[: mail.start()] + (rest[quoted.end() :] if quoted else "")
    footer = _MAIL_FOOTER.search(text)
    if footer:
        text = text[: footer.start()]
    own = _QUOTE.sub(unless_report, text)
    return Unquoted(
        text=own.strip("\n").rstrip(),
        is_mail=bool(mail or footer),
        had_quote=bool(mail) or own != text,
    )
