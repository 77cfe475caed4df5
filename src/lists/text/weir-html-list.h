#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

gboolean weir_html_list_detect (const char *sample);
/* Reads the links of a web page. In a fragment of HTML or in XML, reads the URLs in the text
 * too. */
void weir_html_list_read (WeirListReader *reader, const char *sample);

G_END_DECLS
