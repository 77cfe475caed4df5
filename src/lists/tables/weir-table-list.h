#pragma once

#include "weir-table-layout.h"

G_BEGIN_DECLS

void weir_table_list_read (WeirListReader *reader, const WeirTableLayout *layout);

G_END_DECLS
