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
  ANNOUNCED, /* The queue has it as landing. */
  RENAMED,
} Progress;

struct _WeirTargetFile
{
  const WeirFile *file;
  WeirResult *result;
  const WeirOptions *options;
  const char *suffix;
  GCancellable *cancellable;
  const char *evident_name;

  Progress progress;
  WeirDiskOrder order; /* A step is taken out when it is done. */
  WeirPartFile part;
  WeirContentDecoder *decoder; /* Borrowed; nullable. */
  int parent; /* Looked up afresh in each round, so that a folder that goes is noticed. */

  WeirNameClaim *claim;   /* Owned while a name is sought. */
  char *wanted_name;      /* Owned; nullable. */
  char *part_base;        /* Owned: the part file's name when it was opened or last moved. */
  char *checksum;         /* Owned: the user's, or NULL. */
  gboolean may_adopt;     /* The folder has something that could be this file. */
  gboolean must_audit;    /* The file that it is to replace has not been read yet. */
  gint64 superseded_time; /* Of the file that it has the right to replace. */
  gint64 promised;        /* Room on the disk. */
  WeirEnd end;            /* What shows that the sealed part file is whole. */
  GError *doubt;          /* (owned) (nullable) See WeirDiskOrder.doubt. */
  gboolean is_refused;    /* The bytes are not the file, so they are not kept for resuming. */
  gboolean takes_over;    /* The rename takes the name from another file. */
  gboolean allows_gaps;
  gboolean has_claimed; /* A name, in this attempt. */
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

/* @code is an errno, or 0. */
static inline gboolean
check (WeirTargetFile *self, int code)
{
  if (code != 0)
    weir_file_system_set_error (&self->result->error, code, self->result->folder);
  return code == 0;
}

/* The user's outranks the server's. NULL if there is none. */
static inline const char *
get_checksum (const WeirTargetFile *self)
{
  return self->checksum != NULL ? self->checksum : self->result->partial.digest;
}

/* NULL if there is none, or if it has been matched. */
const char *weir_target_file_get_unmatched_checksum (const WeirTargetFile *self);

void weir_target_file_note_match (WeirTargetFile *self);

void weir_target_file_find_checksum (WeirTargetFile *self, WeirNameRegistry *registry);
void weir_target_file_seek_name (WeirTargetFile *self);
void weir_target_file_skip (WeirTargetFile *self);

/* Both take over @error and fail the attempt. The first keeps the part file, and has the next
 * attempt compare its end with this one's. The second says that something else came in place of the
 * file. */
void weir_target_file_ask_to_confirm_end (WeirTargetFile *self, GError *error);
void weir_target_file_refuse_content (WeirTargetFile *self, GError *error);

/* Reads the file that is to be replaced. It may fail the attempt, or have that file set aside. */
void weir_target_file_examine_old_version (WeirTargetFile *self);

/* Tells the queue how far the part file has come, and that it is landing if it may. */
void weir_target_file_announce (WeirTargetFile *self, WeirNameRegistry *registry);
void weir_target_file_rename (WeirTargetFile *self);

void weir_target_file_record (WeirTargetFile *self, WeirNameRegistry *registry, GError **error);

G_END_DECLS
