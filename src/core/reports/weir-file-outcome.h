#pragma once

#include "weir-file.h"

G_BEGIN_DECLS

/* Weir knows three things about a file: what it recorded when it saved the file, what the server
 * has now, and what the folder has now. Comparing the three gives each file exactly one outcome.
 * Runs act on that outcome, and updates count it. */

typedef enum
{
  WEIR_ON_SERVER_SAME, /* The server has the recorded version, or any version if none is recorded.
                        */
  WEIR_ON_SERVER_OTHER,
  WEIR_ON_SERVER_NOTHING, /* A whole listing lacks the file, or the server says that it is gone. */
  WEIR_ON_SERVER_UNKNOWN,
} WeirOnServer;

typedef enum
{
  WEIR_ON_DISK_SAME, /* The folder has the recorded version, or the server's if none is recorded. */
  WEIR_ON_DISK_OTHER,
  WEIR_ON_DISK_NOTHING,
} WeirOnDisk;

typedef enum
{
  WEIR_FILE_OUTCOME_NEW,
  WEIR_FILE_OUTCOME_CHANGED,
  WEIR_FILE_OUTCOME_GONE,
  WEIR_FILE_OUTCOME_UNCHANGED,
  WEIR_FILE_OUTCOME_EDITED,
  WEIR_FILE_OUTCOME_CONFLICT,
  WEIR_FILE_OUTCOME_MISSING,
  WEIR_FILE_OUTCOME_UNCHECKED,
  WEIR_N_FILE_OUTCOMES,
} WeirFileOutcome;

WeirFileOutcome
weir_file_outcome_decide (gboolean is_recorded, WeirOnServer server, WeirOnDisk disk);
/* Returns the outcome that the last update has left in the state and flags of @file. */
WeirFileOutcome weir_file_get_outcome (const WeirFile *file);

/* Returns the word that follows "is:" in a search for @outcome. */
const char *weir_file_outcome_get_name (WeirFileOutcome outcome);

G_END_DECLS
