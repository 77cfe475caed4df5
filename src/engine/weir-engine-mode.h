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
  /* Imports emit WEIR_EVENT_LISTED, and nothing is fetched. */
  WEIR_ENGINE_DRY_RUN,
} WeirEngineMode;

G_END_DECLS
