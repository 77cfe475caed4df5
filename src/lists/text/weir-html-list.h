#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

gboolean weir_html_list_detect (const char *sample);
/* Reads the links of a page, or the links and the text of a fragment or of XML. */
void weir_html_list_read (WeirListReader *reader, const char *sample);

G_END_DECLS
