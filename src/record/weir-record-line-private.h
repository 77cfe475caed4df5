#pragma once

#include "weir-record-line.h"

/* These are the flags of a row that the record keeps, and the words that stand for them. */
static const struct
{
  WeirFileFlags flag;
  const char *word;
} weir_record_marks[] = {
  { WEIR_FILE_FOREIGN, "found-on-page" },
  { WEIR_FILE_LEFT_TLS, "left-tls" },
  { WEIR_FILE_SERVER_DIGEST, "server-digest" },
  { WEIR_FILE_NO_LENGTH, "no-length" },
  { WEIR_FILE_DOUBTED, "doubted" },
  { WEIR_FILE_OWN_NAME, "own-name" },
  { WEIR_FILE_IS_DATA, "data" },
};
