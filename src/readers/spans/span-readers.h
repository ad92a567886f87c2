/* span-readers.h: the JSON in which Jaeger, Zipkin and OpenTelemetry save the spans of distributed requests. */
#pragma once

#include "reader.h"

extern const WeftReader weft_jaeger_reader;
extern const WeftReader weft_zipkin_reader;
extern const WeftReader weft_otlp_reader;
