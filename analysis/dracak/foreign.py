"""Words that come from the system or from a library, and so are in English whatever the language."""

import errno

from dracak.translation import N_, _, current

_OS_ERRORS = {
    errno.EACCES: N_("permission is denied"),
    errno.EPERM: N_("permission is denied"),
    errno.EROFS: N_("the disk is read-only"),
    errno.ENOSPC: N_("the disk is full"),
    errno.EDQUOT: N_("the disk is full"),
    errno.ENAMETOOLONG: N_("the name is too long"),
}


def if_english(words: str, otherwise: str) -> str:
    return words if current() == "en" else otherwise


def why_not(error: OSError) -> str:
    ours = _(_OS_ERRORS[error.errno]) if error.errno in _OS_ERRORS else _("system error {number}", number=error.errno)
    return if_english(str(error.strerror), ours)
