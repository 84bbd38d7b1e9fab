"""Tell a page from what stands in its place: a wall, or a shell that scripts have yet to fill."""

import re

from fansearch.reading.document import Wall
from fansearch.reading.html.boxes import Box
from fansearch.reading.html.dom import Tree, text_of

# Sizes of the main content. A wall is brief; a longer page that uses its words is about walls.
_BRIEF = 1500
_A_FEW_LINES = 450
_A_LABEL = 40

_CHALLENGES = (
    ".g-recaptcha, .h-captcha, .cf-turnstile, #challenge-form, #px-captcha, #anubis_challenge,"
    "form[action*=captcha i], iframe[src*=captcha i], script[src*=captcha-delivery]"
)
_BLOCKERS = "iframe[src*=_Incapsula_Resource], #cf-error-details"
_MOUNT_POINTS = "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, app-root, [ng-app], [ng-view]"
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
    ),
    "blocked": _any_of(
        r"(you|your (ip|ip address|request|access)) ?(have|has|'ve|was|is|are) (been )?"
        r"(temporarily )?(blocked|banned|denied|rate.limited)",
        "you (don't|do not) have permission to access|the requested url was rejected",
        "you('ve| have) (sent|made) too many requests|您的?.{0,6}(被封禁|过于频繁)",
    ),
    "login": _any_of(
        r"(log|sign) ?in (or .{1,25} )?to (continue|view|read|see|access) ?(?!.{0,12}(price|comment))",
        r"you (must|need to|have to) (be )?(log|sign)(ged|ed)? ?in to (continue|view|read|see|access)",
        "请先?登录后|登录后(查看|继续)|ログインが必要|ログインしてください",
    ),
}
_WAITING = _any_of(
    r"(enable|turn on|requires?|needs?|without) javascript|javascript (is|must be) (required|disabled|enabled)",
    r"\bloading\b[^.…]{0,20}(\.\.|…|$)|please wait|\{\{|加载中|読み込み中|(启用|开启) ?javascript|javascript ?を有効",
)
_TITLE_PARTS = re.compile(r" [-|–—·•/] |: ")


class Obstacles:
    """Notes the telling markup at once, so that the tree may be pruned afterwards."""

    def __init__(self, tree: Tree) -> None:
        marks: dict[Wall, str] = {
            "captcha": _CHALLENGES,
            "blocked": _BLOCKERS,
            "login": "input[type=password]",
        }
        self._marked = {wall for wall, selector in marks.items() if tree.select_one(selector)}
        self._scripted = tree.select_one(_PROGRAMS) is not None
        mounts = tree.select(_MOUNT_POINTS)[:5] if self._scripted else []
        self._unmounted = any(not any(mount.stripped_strings) for mount in mounts)

    def wall(self, content: Box, *titles: str) -> Wall | None:
        if content.size > _BRIEF or content.has_data:
            return None
        text = " ".join(" ".join(content.element.strings).split()).replace("’", "'")
        parts = [part.strip(" .…!?") for title in titles for part in _TITLE_PARTS.split(title)]
        for wall, heading in _HEADINGS.items():
            headed = any(map(heading.fullmatch, parts))
            demanded = _DEMANDS[wall].search(text) is not None
            marked = wall in self._marked
            if content.size <= _A_FEW_LINES and (headed or demanded):
                return wall
            if headed + demanded + marked >= 2 or (marked and content.size < _A_LABEL):
                return wall
        return None

    def is_shell(self, content: Box) -> bool:
        if not self._scripted or content.size > _A_FEW_LINES:
            return False
        return (
            not content.size or self._unmounted or bool(_WAITING.search(text_of(content.element)))
        )
