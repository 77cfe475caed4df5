#include "config.h"

#include "weir-read-budget.h"

#include <glib/gi18n-lib.h>
#include <time.h>

#include "weir-error.h"

/* Honest markup is read more than twenty times as fast as this rate allows. */
#define MICROSECONDS_PER_BYTE 1
#define HEAD_START (2 * G_TIME_SPAN_SECOND)

static gint64
get_thread_time (void)
{
  struct timespec time;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

WeirReadBudget
weir_read_budget_start (GCancellable *cancellable)
{
  return (WeirReadBudget){ .cancellable = cancellable,
                           .deadline = get_thread_time () + HEAD_START };
}

gboolean
weir_read_budget_spend (WeirReadBudget *self, gsize bytes, GError **error)
{
  if (self->deadline != 0)
    self->deadline += (gint64) bytes * MICROSECONDS_PER_BYTE;
  if (self->deadline != 0 && get_thread_time () > self->deadline)
    {
      g_set_error_literal (
          error, WEIR_ERROR, WEIR_ERROR_FAILED,
          _ ("the markup is so tangled that reading it is past the limit of a second for each megabyte"));
      return FALSE;
    }
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}
