#pragma once

#include "weir-zip.h"

G_BEGIN_DECLS

gboolean weir_ods_detect (WeirZip *zip);

/* Reads every sheet of an OpenDocument spreadsheet. */
void weir_ods_read (WeirListReader *reader, WeirZip *zip);

G_END_DECLS
