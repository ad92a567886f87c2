# `./dev fix` writes the template, po/weft.pot.
translations = import('i18n').gettext('weft', preset: 'glib', data_dirs: '.')[0]
