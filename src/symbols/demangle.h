/* demangle.h: the names of C++ and Rust functions as their source spells them. */
#pragma once

#include <glib.h>

/* NULL if @name is not mangled, or is mangled wrongly. Rust's hashes are left out. */
char *weft_demangle(const char *name);

/* The same for Rust's "v0" scheme alone; @name is what follows "_R". */
char *weft_demangle_rust_v0(const char *name);
