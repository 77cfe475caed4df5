#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  /* The stored list carries on and is announced by rows-changed. A 401 asks through login-needed,
   * and a run that the disk has paused continues by itself once that is mended. */
  WEIR_ENGINE_INTERACTIVE,
  /* The list is only what is imported now; the queue tells what of it is already there. */
  WEIR_ENGINE_BATCH,
  /* Imports emit WEIR_EVENT_FOUND, and a run fetches only the pages of sources. */
  WEIR_ENGINE_DRY_RUN,
  /* The same, and a 401 asks through login-needed. */
  WEIR_ENGINE_PREVIEW,
} WeirEngineMode;

static inline gboolean
weir_engine_mode_saves (WeirEngineMode mode)
{
  return mode == WEIR_ENGINE_INTERACTIVE || mode == WEIR_ENGINE_BATCH;
}

/* Engines of one group keep to the limits and the speed limit together, take turns, and take none
 * of one another's names. Reference-counted. */
typedef struct _WeirEngineGroup WeirEngineGroup;

WeirEngineGroup *weir_engine_group_new (void);
WeirEngineGroup *weir_engine_group_ref (WeirEngineGroup *self);
void weir_engine_group_unref (WeirEngineGroup *self);

G_END_DECLS
