#pragma once

#include "weir-file-system.h"
#include "weir-name-claim.h"
#include "weir-part-file.h"
#include "weir-replacement.h"
#include "weir-target-file.h"

G_BEGIN_DECLS

typedef enum
{
  UNOPENED,
  OPEN,
  SEALED,
  ANNOUNCED, /* The queue has the row as committing. */
  RENAMED,
} Progress;

/* The queue was told these facts about a file before the file was written. */
typedef struct
{
  gint64 size;
  gint64 time;
  gint64 fingerprint;
  gint64 fetched_at;
} Forecast;

struct _WeirTargetFile
{
  const WeirFile *file;       /* (unowned) */
  WeirResult *result;         /* (unowned) */
  const WeirOptions *options; /* (unowned) */
  const char *suffix;         /* (unowned) */
  GCancellable *cancellable;  /* (unowned) */
  const char *evident_name;   /* (unowned) */

  Progress progress;
  WeirDiskOrder order; /* A step is taken out when it is done. */
  WeirPartFile part;
  WeirContentDecoder *decoder; /* (unowned) (nullable) */
  int parent; /* The folder is opened afresh in each round, so that its removal is noticed. */

  WeirNameClaim *claim; /* (owned) (nullable) The claim exists while a name is sought. */
  char *wanted_name;    /* (owned) (nullable) */
  /* (owned) (nullable) The part file had this name when it was opened or last moved. */
  char *part_base;
  char *checksum; /* (owned) (nullable) This is the user's checksum. */
  /* (owned) (nullable) A source's file has a numbered name, and some file has this, its own name.
   */
  char *displacer;
  gboolean may_adopt;     /* The folder has something that could be this file. */
  gboolean must_audit;    /* The file that is to be replaced has not been read yet. */
  gint64 superseded_time; /* The file that may be replaced has this time. */
  gint64 promised;        /* This much free space has been promised to the download. */
  WeirEnd end;            /* This is the evidence that the sealed part file is whole. */
  GError *doubt;          /* (owned) (nullable) WeirDiskOrder.doubt explains this error. */
  gboolean is_refused;    /* The bytes are not the file, so they are not kept for resuming. */
  gboolean takes_over;    /* The rename takes the name from another file. */
  gboolean allows_gaps;
  gboolean wants_new_name; /* The name that the download wanted has become free. */
  gboolean has_claimed;    /* This attempt has claimed a name. */
  gboolean has_forecast;   /* In this round, the row became committing when it got its name. */
  Forecast forecast;
};

static inline WeirFile
preview (const WeirTargetFile *self)
{
  return weir_file_preview_result (self->file, self->result);
}

static inline gboolean
is_due (const WeirTargetFile *self, WeirSteps step)
{
  return (self->order.steps & step) && self->result->error == NULL && self->claim == NULL;
}

static inline gboolean
take_step (WeirTargetFile *self, WeirSteps step)
{
  gboolean due = is_due (self, step);

  if (due)
    self->order.steps &= ~step;
  return due;
}

/* Returns whether the file under the name is to be removed, rather than set aside. */
static inline gboolean
is_replacing (const WeirTargetFile *self)
{
  return (self->result->flags & WEIR_FILE_SUPERSEDES) == WEIR_FILE_OUTDATED;
}

/* Sets the result's error for the errno @code. Returns TRUE if @code is 0. */
static inline gboolean
check (WeirTargetFile *self, int code)
{
  if (code != 0)
    weir_file_system_set_error (&self->result->error, code, self->result->folder);
  return code == 0;
}

/* Returns the user's checksum, or else the server's, or else NULL. */
static inline const char *
get_checksum (const WeirTargetFile *self)
{
  return self->checksum != NULL ? self->checksum : self->result->partial.digest;
}

/* Returns the checksum that the file has yet to match, or NULL. */
const char *weir_target_file_get_unmatched_checksum (const WeirTargetFile *self);

void weir_target_file_note_match (WeirTargetFile *self);

void weir_target_file_find_checksum (WeirTargetFile *self, WeirNameRegistry *registry);
void weir_target_file_seek_name (WeirTargetFile *self);
void weir_target_file_check_right_to_name (WeirTargetFile *self);
void weir_target_file_write_part (WeirTargetFile *self);
/* Notes whether a file of the user's has the path of a source's file. Call this in a transaction.
 */
void weir_target_file_note_displacer (WeirTargetFile *self, WeirNameRegistry *registry);
void weir_target_file_skip (WeirTargetFile *self);

/* These two functions take over @error and fail the attempt. The first keeps the part file, and
 * has the next attempt compare its end with this one's. The second says that something else came
 * in place of the file. */
void weir_target_file_ask_to_confirm_end (WeirTargetFile *self, GError *error);
void weir_target_file_refuse_content (WeirTargetFile *self, GError *error);

/* Reads the file that is to be replaced. This may fail the attempt, or have that file set aside. */
void weir_target_file_examine_old_version (WeirTargetFile *self);

/* If the file can be saved in one step, makes the preview @row describe it as committing. Call this
 * in the transaction that has looked for the file's checksum. */
void weir_target_file_forecast (WeirTargetFile *self, WeirFile *row);
/* Counts the file as announced if the sealed part file is what the queue was told. */
void weir_target_file_confirm_forecast (WeirTargetFile *self);

/* Tells the queue how far the part file has come, and marks the row as committing if it is
 * ready. */
void weir_target_file_announce (WeirTargetFile *self, WeirNameRegistry *registry);
void weir_target_file_rename (WeirTargetFile *self);

void weir_target_file_record (WeirTargetFile *self, WeirNameRegistry *registry, GError **error);

G_END_DECLS
