#pragma once

#include "weir-file.h"

G_BEGIN_DECLS

/* This suffix is added to the name of a file that is set aside. */
#define WEIR_SET_ASIDE_SUFFIX ".mismatch"

/* A WeirCheck is the strongest check that a saved file has passed. */
typedef enum
{
  WEIR_CHECK_NOTHING,
  WEIR_CHECK_LENGTH,        /* The server said where the file ends. */
  WEIR_CHECK_SERVER_DIGEST, /* The file matched a checksum in the reply. */
  WEIR_CHECK_CHECKSUM,      /* The file matched a checksum from the user. */
} WeirCheck;

WeirCheck weir_file_get_check (const WeirFile *file);

/* Returns the name of @check in JSON and reports. */
const char *weir_check_get_name (WeirCheck check);

/* Returns remarks for the user on how @file arrived, or NULL if there are none. */
char *weir_file_dup_notes (const WeirFile *file);
/* Returns which name a saved @file got and why, or NULL if it has the name that it wanted. */
char *weir_file_explain_number (const WeirFile *file);

G_END_DECLS
