"""Tell a page from what stands in its place: a wall, or a shell that scripts have yet to fill."""

import re
from collections.abc import Callable
from itertools import islice

from fansearch.reading.document import Wall
from fansearch.reading.html.about.prompts import Prompt
from fansearch.reading.html.content.boxes import Box, Page
from fansearch.reading.html.dom import Tree
from fansearch.reading.html.sizes import size_of

# Sizes of the main content. A wall is brief; a longer page that uses its words is about walls.
_BRIEF = 1500
_A_FEW_LINES = 450
A_NOTICE = 200
_A_LABEL = 40

_CHALLENGES = (
    ".g-recaptcha, .h-captcha, .cf-turnstile, #challenge-form, #px-captcha, #anubis_challenge,"
    "form[action*=captcha i], iframe[src*=captcha i], script[src*=captcha-delivery]"
)
_MARKS: dict[Wall, str] = {
    "captcha": _CHALLENGES,
    "blocked": "iframe[src*=_Incapsula_Resource], #cf-error-details",
    "login": "input[type=password]",
}
_CONTACT_FIELDS = "input[type=email], textarea:not([name*=captcha])"
_MOUNT_POINTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, app-root, [ng-app], [ng-view],"
    "main:empty, article:empty, div#main:empty, div#content:empty"
)
_EMPTY_PARTS = ":is(div, section, ul, table, tbody)[id]:empty"
_LOOKUP = re.compile(r"""(?:getElementById|querySelector|\$)\(["']#?([\w-]+)""")
_PROGRAMS = "script:not([type]), script[type=''], script[type*=script i], script[type=module]"


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.IGNORECASE)


# A heading must be the whole of a title's part: "Access denied" is a wall, but
# "Access denied errors in MySQL" is a page.
_HEADINGS: dict[Wall, re.Pattern[str]] = {
    "captcha": _any_of(
        "just a moment|one more step|attention required|robot check|robot or human",
        "(human|bot|security) (verification|check)|verification required|pardon our interruption",
        "are you (a )?(human|robot)|client challenge|安全验证|人机验证",
    ),
    "blocked": _any_of(
        r"(error )?(\d{3} )?(access denied|forbidden|too many requests)|request (rejected|blocked)",
        "(sorry, )?you( have|'ve) been blocked|access to this page has been denied|blocked",
        "rate limit(ed| exceeded)|访问被拒绝|アクセスが拒否されました",
    ),
    "login": _any_of(
        "(please )?(log|sign) ?-?(in|on)( to .{1,40}| or sign up| required)?",
        "authentication required|anmelden|connexion|iniciar sesión|登录|ログイン",
    ),
}
_DEMANDS: dict[Wall, re.Pattern[str]] = {
    "captcha": _any_of(
        r"(verify|verifying|confirm|prove|sure|show us) (that )?you('re| are) (not )?(an? )?"
        r"(real )?(human|robot|bot|person)",
        "checking (your browser|if the site connection)|unusual traffic from your",
        "(complete|solve) the (security check|captcha|challenge)|press (&|and) hold to confirm",
        "enable javascript and cookies to continue|(type|enter) the characters you see",
        "请完成.{0,6}验证|ロボットではない|dass sie (ein mensch|kein roboter)|n'êtes pas un robot",
        r"(êtes|eres|es|você é|sei) (un |um )?(être |ser |essere )?(humain|humano|umano)\b",
        "(no eres|não é|non sei) (un|um) rob[oô]|geen robot|nie jesteś robotem|вы не робот",
        "что вы человек|로봇이 아(님|닙)|人間であることを確認|[确確][认認]您是真人",
    ),
    "blocked": _any_of(
        r"(you|your (ip|ip address|request|access)) ?(have|has|'ve|was|is|are) (been )?"
        r"(temporarily )?(blocked|banned|denied|rate.limited)",
        "you (don't|do not) have permission to access|the requested url was rejected",
        "you('ve| have) (sent|made) too many requests|您的?.{0,6}(被封禁|过于频繁)",
        "(not |un)available in (your (country|region|location)|(most )?european countries)",
        "(disable|turn off) your ad.?block",
        "zugriff (wurde )?verweigert|accès (est )?refusé|acceso denegado|acesso negado",
        "accesso negato|доступ (запрещ[её]н|ограничен)|접근이 (거부|차단)",
    ),
    "login": _any_of(
        r"(log|sign)(ged|ed)? ?in (or .{1,25} )?to (continue|view|read|see|access)"
        r"(?!.{0,16}(price|comment|replies))",
        "请先?登录后|登录后(查看|继续)|ログインが必要|ログインしてください",
        r"(subscribe|register|sign up) (now )?to (continue|keep) reading|subscribers only",
        "(only )?available (only )?to (paid )?(subscribers|members)|réservé aux abonnés",
        "melden sie sich an, um|connectez-vous pour|inicia sesión para|faça login para",
        "accedi per (continuare|leggere)|войдите,? чтобы|로그인이 필요|nur für abonnenten",
    ),
}
_WAITING = _any_of(
    "(enable|turn on|requires?|needs?|without|启用|开启) ?javascript",
    "javascript ?(is required|is disabled|must be enabled|を有効)",
    r"\bloading\b([^.…]{0,20}(\.\.|…)|$)|please wait|\{\{|加载中|読み込み中",
)
# What comes before a wall's words where a page only tells of them.
_REPORTED = _any_of(
    '["“‘「][^"”.]{0,12}$', r"\b(asks?|asked|asking|says?|makes?|if|when)\b[^.,!?]*$"
)
_TITLE_PARTS = re.compile(r" [-|–—·•/] |: ")


def is_scripted(tree: Tree) -> bool:
    """Whether the page runs any script."""
    return tree.select_one(_PROGRAMS) is not None


class WallDetector:
    """`original` gives the tree as it was before pruning. Only brief content needs it."""

    def __init__(self, original: Callable[[], Tree]) -> None:
        self._original = original

    def wall(self, content: Page, tab_title: str, heading: str, prompt: Prompt) -> Wall | None:
        """A few lines are a wall on one sign; a longer page needs two."""
        if content.has_data and content.size > _A_FEW_LINES:
            return None
        text = _opening(content)
        titles = [tab_title]
        if content.size <= _BRIEF:
            titles += _TITLE_PARTS.split(tab_title) + _TITLE_PARTS.split(heading)
        signs: dict[Wall, int] = {}
        for wall, pattern in _HEADINGS.items():
            headed = any(pattern.fullmatch(title.strip(" .…!?")) for title in titles)
            demanded = (headed or content.size <= _BRIEF) and any(
                not _REPORTED.search(text, max(0, found.start() - 40), found.start())
                for found in _DEMANDS[wall].finditer(text)
            )
            marked = content.size <= _BRIEF and self._is_marked(wall)
            bare = marked and not self._is_unmounted() and _size_beside_forms(content) < _A_LABEL
            curt = content.size <= _A_FEW_LINES and (demanded or (headed and not content.has_data))
            signs[wall] = headed + demanded + marked + (bare or curt)
        likeliest = max(signs, key=signs.__getitem__)
        if signs[likeliest] >= 2:
            return likeliest
        # Under a banner, a shell may yet be filled.
        asks = prompt.is_all_of(content) and (prompt.is_in(content) or not self.is_shell(content))
        return "consent" if asks and not self._is_unmounted() else None

    def is_shell(self, content: Box) -> bool:
        """Whether the page has next to no text until its scripts have run."""
        if content.size > _A_FEW_LINES or not is_scripted(tree := self._original()):
            return False
        if not content.size or self._is_unmounted():
            return True
        if content.size > A_NOTICE:
            return False
        code = " ".join(script.text for script in tree.select(_PROGRAMS))
        empty_ids = {part.attr("id") for part in tree.select(_EMPTY_PARTS)}
        return bool(empty_ids & set(_LOOKUP.findall(code)) or _WAITING.search(_opening(content)))

    def _is_marked(self, wall: Wall) -> bool:
        tree = self._original()
        if wall == "captcha" and tree.select_one(_CONTACT_FIELDS):  # it guards only a form
            return False
        return tree.select_one(_MARKS[wall]) is not None

    def _is_unmounted(self) -> bool:
        tree = self._original()
        mounts = tree.select(_MOUNT_POINTS)[:5] if is_scripted(tree) else []
        return any(not any(mount.stripped_strings) for mount in mounts)


def _opening(content: Box) -> str:
    pieces = islice(content.element.stripped_strings, 60)
    return " ".join(" ".join(piece[:_BRIEF] for piece in pieces)[:_BRIEF].split()).replace("’", "'")


def _size_beside_forms(content: Box) -> int:
    forms = content.element.select("form:not(form form)")
    return content.size - sum(size_of(form.text) for form in forms)
