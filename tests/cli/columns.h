/* columns.h: cuts a table down to what a test is about. */
#pragma once

/* The columns called @names, with commas between them and a space after each row. */
#define ONLY(names)                                                                                                    \
    " --format csv | awk -F, -v names=" names " 'NR == 1 { n = split(names, name); for (i = 1; i <= NF; i++) "         \
    "at[$i] = i; next } { for (i = 1; i <= n; i++) printf \"%%s%%s\", $at[name[i]], i < n ? \",\" : \" \" }'"
