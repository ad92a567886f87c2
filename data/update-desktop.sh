#!/bin/sh
# update-desktop.sh DATADIR: tells the desktop of what `meson install` has put there. A package leaves that to its system.
[ -z "${DESTDIR:-}" ] || exit 0
cd "$MESON_INSTALL_PREFIX" && cd "$1" || exit 1
! command -v update-mime-database >/dev/null || update-mime-database mime 2>/dev/null
! command -v update-desktop-database >/dev/null || update-desktop-database --quiet applications
exit 0
