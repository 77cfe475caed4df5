#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* Keeps the time that a parser spends on a server's reply in proportion to the reply's length.
 * libxml2 takes quadratic time on some markup, such as a tag with a million attributes, and which
 * markup that is differs between its versions. So the processor's time is what is limited. */
typedef struct
{
  GCancellable *cancellable; /* (not owned) (nullable) */
  gint64 deadline;           /* In microseconds of this thread's processor time; 0 for none. */
} WeirReadBudget;

/* A budget that starts now, on this thread. */
WeirReadBudget weir_read_budget_start (GCancellable *cancellable);

/* Call before giving the parser @bytes more. Fails if it is over the budget, or cancelled. */
gboolean weir_read_budget_spend (WeirReadBudget *self, gsize bytes, GError **error);

G_END_DECLS
