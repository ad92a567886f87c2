/* ctf-reader.h: Weft's own reader of CTF 1.8 and CTF 2. A source's first file is the metadata to read it with. */
#pragma once

#include "reader.h"

extern const WeftReader weft_ctf_reader;
