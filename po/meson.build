# `meson compile -C build weft-pot` writes the template, po/weft.pot.
import('i18n').gettext('weft', preset: 'glib')
