#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* A WeirPump repeats a step until the step has nothing to do. The pump never re-enters the step,
 * and never starves the thread-default main context that it was made on. */
typedef struct _WeirPump WeirPump;

typedef struct
{
  /* Does one piece of work, or returns FALSE if there is none. */
  gboolean (*step) (gpointer user_data);
  /* The main context calls this function directly when no step is left. The function may free the
   * pump. */
  void (*settled) (gpointer user_data);
} WeirPumpFuncs;

/* The pump also runs when @cancellable, which is nullable, is cancelled from any thread. */
WeirPump *weir_pump_new (const WeirPumpFuncs *funcs, gpointer user_data, GCancellable *cancellable);
void weir_pump_free (WeirPump *pump);
/* Runs @pump on the next iteration of the main context. */
void weir_pump_schedule (WeirPump *pump);
/* Runs @pump now, unless it is running already or is held. */
void weir_pump_run (WeirPump *pump);
/* No step is taken between a hold and its release. Holds can be nested. */
void weir_pump_hold (WeirPump *pump);
void weir_pump_release (WeirPump *pump);

G_END_DECLS
