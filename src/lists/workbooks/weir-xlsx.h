#pragma once

#include "weir-zip.h"

G_BEGIN_DECLS

gboolean weir_xlsx_detect (WeirZip *zip);

/* Reads every sheet of an Excel workbook. */
void weir_xlsx_read (WeirListReader *reader, WeirZip *zip);

G_END_DECLS
