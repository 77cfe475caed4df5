#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  /* The engine continues the stored list and announces its rows with rows-changed. A 401 reply
   * emits login-needed. A run that a disk fault has paused continues by itself once the fault is
   * mended. */
  WEIR_ENGINE_INTERACTIVE,
  /* The list holds only what is imported now. The queue tells which of those files are already
   * saved. */
  WEIR_ENGINE_BATCH,
  /* Imports emit WEIR_EVENT_FOUND, and a run makes only listing requests. */
  WEIR_ENGINE_DRY_RUN,
  /* The engine works as in a dry run, and a 401 reply emits login-needed. */
  WEIR_ENGINE_PREVIEW,
} WeirEngineMode;

static inline gboolean
weir_engine_mode_saves (WeirEngineMode mode)
{
  return mode == WEIR_ENGINE_INTERACTIVE || mode == WEIR_ENGINE_BATCH;
}

/* The engines of one group share one thread, the limits on connections and the speed limit. They
 * get fair shares of the slots, and never take one another's file names. A group is
 * reference-counted. */
typedef struct _WeirEngineGroup WeirEngineGroup;

WeirEngineGroup *weir_engine_group_new (void);
WeirEngineGroup *weir_engine_group_ref (WeirEngineGroup *self);
void weir_engine_group_unref (WeirEngineGroup *self);

G_END_DECLS
