/* site-analysis.h: the place in a program that emitted each event, from its context `ip`. */
#pragma once

#include "output.h"

extern const WeftAnalysis weft_site_analysis;
extern const WeftOutput weft_call_sites_output;
