/* parse.h: text to elements. It opens no file and no connection, and bounds what entities expand to. */
#pragma once

#include "element.h"
#include "load.h"

/* The root element of decoded @text, in the load's arena. NULL after an error. */
const WeftXmlElement *weft_xml_parse(WeftXmlLoad *load, const GString *text);
