"""What an old site showed only to its members. This site has none, so it would show it to everybody."""

import re

from storewright.content.importing.blogs.embeds import Tell
from storewright.content.importing.blogs.wxr import Node

# Plugins are too many to list, but their shortcodes say what they do. A team's members are no audience.
_CLOSING_CODE = re.compile(r"\[/([\w-]++)\]")
_RESTRICTING = re.compile(
    r"(?<!team_)(?<!team-)member|restrict|private|protect|paywall|premium|subscriber|logged|role|passster"
    r"|hide(?![a-z])|^(?:mepr|s2if|pmpro|rcp|swpm|wpmem|um_show|is_paid)",
    re.IGNORECASE,
)
_BLOCK = re.compile(
    r"<!-- wp:(?:jetpack/paywall|premium-content/|pmpro/membership|memberpress/protected|restrict-content"
    r'|woocommerce-memberships/member-content)|"blockVisibility":false|"hideBlock":true'
)
_SETTINGS = (
    "_jetpack_newsletter_access",
    "_members_access_role",
    "_wpmem_block",
    "_is_paid",
    "rcp_subscription_level",
    "rcp_access_level",
    "rcp_user_level",
)
_OPEN = ("", "0", "everybody", "all", "none", "a:0:{}", 'a:1:{i:0;s:3:"all";}')
_ULTIMATE_MEMBER = re.compile(
    r'_um_custom_access_settings";(?:[bi]:1|s:1:"1").*_um_accessible";(?:i:2|s:1:"2")'
)
_GHOST_CARD = re.compile(
    r"<!--\s*+kg-gated-block:begin([^>]*+)>(.*?)(?:<!--\s*+kg-gated-block:end\s*+-->|\Z)", re.DOTALL
)
MEMBERS_CARDS = "Cards for members or for email only"


def is_restricted(post: Node, source: str) -> bool:
    """Whether a plugin of WordPress kept the post, or a part of its source, from visitors."""
    return (
        any(post.meta.get(key, "").lower() not in _OPEN for key in _SETTINGS)
        or bool(_ULTIMATE_MEMBER.search(post.meta.get("um_content_restriction", "")[:2000]))
        # The source has lost its empty blocks, such as a paywall's line.
        or bool(_BLOCK.search(post["content:encoded"] + source))
        or any(_RESTRICTING.search(name) for name in _CLOSING_CODE.findall(source))
    )


def is_paid_download(url: str) -> bool:
    """WooCommerce and Easy Digital Downloads keep what buyers pay for in folders of their own."""
    return "/woocommerce_uploads/" in url or "/uploads/edd/" in url


def without_members_cards(markup: str, tell: Tell) -> str:
    """A public post of Ghost may have cards that only members see."""

    def shown(found: re.Match[str]) -> str:
        if re.search(r"""nonMember:["']?true""", found[1]):
            return found[2]
        tell(MEMBERS_CARDS, found[2].strip())
        return ""

    return _GHOST_CARD.sub(shown, markup)
