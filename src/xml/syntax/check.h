/* check.h: holds elements against the grammar. */
#pragma once

#include "element.h"
#include "load.h"

void weft_xml_check(WeftXmlLoad *load, const WeftXmlElement *root);
