/* describe.h: the public descriptions of a file's top elements. */
#pragma once

#include "syntax/element.h"
#include "syntax/load.h"
#include "xml-file.h"

#define WEFT_XML_EXPERIMENT_TYPE "org.eclipse.linuxtools.tmf.core.experiment.generic"

WeftXmlAnalysis weft_xml_describe_analysis(WeftXmlLoad *load, const WeftXmlElement *element);
WeftXmlView weft_xml_describe_view(WeftXmlLoad *load, const WeftXmlElement *element);
WeftXmlCallStack weft_xml_describe_call_stack(WeftXmlLoad *load, const WeftXmlElement *element);
