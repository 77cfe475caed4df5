#pragma once

#include "weir-file.h"

G_BEGIN_DECLS

/* What a file that is set aside gets behind its name. */
#define WEIR_SET_ASIDE_SUFFIX ".mismatch"

/* The best that a saved file was checked against. */
typedef enum
{
  WEIR_CHECK_NOTHING,
  WEIR_CHECK_LENGTH,        /* The server said where it ends. */
  WEIR_CHECK_SERVER_DIGEST, /* A checksum that came with the reply. */
  WEIR_CHECK_CHECKSUM,      /* One from the user. */
} WeirCheck;

WeirCheck weir_file_get_check (const WeirFile *file);

/* The word in JSON and reports. */
const char *weir_check_get_name (WeirCheck check);

/* What is worth knowing about how it arrived, in words; NULL if nothing. */
char *weir_file_dup_notes (const WeirFile *file);

G_END_DECLS
