#pragma once

#include "weir-content-check.h"
#include "weir-transfer.h"

G_BEGIN_DECLS

/* Entering a state starts its work, and choose_state() says what follows when that is done. */
typedef enum
{
  STARTING,
  PROVING,    /* Proves that the part file still holds what Weir wrote. */
  PREPARING,  /* Prepares the folder. */
  REQUESTING, /* Waits for a reply to begin. */
  SAMPLING,   /* Waits for the body's first bytes. */
  CHECKING,   /* Checks whether the first bytes are those of the file. */
  RECEIVING,  /* Waits for more bytes. */
  /* Writes while reading goes on. The last write also seals the part file, and may rename it. */
  WRITING,
  FLUSHING,
  RECHECKING, /* Checks that the file on the server has not been rewritten meanwhile. */
  VERIFYING,
  RENAMING,
  CLOSING, /* Closes the part file after a failure. */
  ENDED,
} State;

typedef struct
{
  /* The attempt's result belongs to the disk's threads while they have work to do. */
  WeirAttempt attempt;
  State state;
  gboolean busy; /* The state's work is under way. */

  gint64 asked;
  gint64 offset; /* The offset that is asked for, and later the offset where the body starts. */
  WeirPieces *pieces; /* (owned) (nullable) */
  char *asked_name;   /* (owned) */
  char *reply_name;   /* (owned) (nullable) */
  WeirContentClues clues;
  WeirContent content;
  GError *doubt; /* (owned) (nullable) A verdict on the first bytes that a checksum may overrule. */

  WeirTargetFile *target;      /* (owned) */
  WeirPartial version;         /* The strings are borrowed from the attempt's reply. */
  WeirContentDecoder *decoder; /* (owned) (nullable) */
  gboolean was_rechecked;
  gboolean was_rewritten;
  gboolean disk_failed; /* Nothing more may be written, because it would go to the wrong place. */
  WeirSplittable splittable; /* Set once the part file is open. */
  gint64 recorded;
  /* Each due time is WEIR_NEVER if nothing has been written since the last record or flush. */
  gint64 record_due;
  gint64 flush_due;
} WeirTransfer;

static inline gint64
now (const WeirTransfer *self)
{
  return weir_clock_get_time (self->attempt.tools->clock);
}

static inline gboolean
has_ended (const WeirTransfer *self)
{
  WeirBodyState state = weir_pieces_get_state (self->pieces);

  return state == WEIR_BODY_WHOLE || state == WEIR_BODY_UNCONFIRMED;
}

void weir_transfer_advance (gpointer user_data);

gboolean weir_transfer_start_check (WeirTransfer *self);
void weir_transfer_check_size (WeirTransfer *self);
gboolean weir_transfer_needs_recheck (const WeirTransfer *self);
void weir_transfer_recheck (WeirTransfer *self);

G_END_DECLS
