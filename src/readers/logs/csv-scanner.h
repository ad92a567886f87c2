/* csv-scanner.h: rows with commas, semicolons, tabs or bars between their cells. */
#pragma once

#include "log-scanner.h"

/* @head is the start of the file, from which the separator and the header are told. NULL if it is no such table. */
WeftLogScanner *weft_csv_scanner_new(const char *head);
