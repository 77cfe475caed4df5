#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* A WeirReadBudget keeps the time that a parser spends on a server's reply in proportion to the
 * reply's length.
 *
 * libxml2 takes quadratic time on some markup, such as a tag with a million attributes, and its
 * versions differ on which markup that is. So Weir limits the processor time, and not the
 * markup. */
typedef struct
{
  GCancellable *cancellable; /* (unowned) (nullable) */
  /* The deadline is in microseconds of this thread's processor time. 0 means no deadline. */
  gint64 deadline;
} WeirReadBudget;

/* Returns a budget that starts now, on this thread. */
WeirReadBudget weir_read_budget_start (GCancellable *cancellable);

/* Call this before giving the parser @bytes more. Fails if the parser is over the budget, or if the
 * reading was cancelled. */
gboolean weir_read_budget_spend (WeirReadBudget *self, gsize bytes, GError **error);

G_END_DECLS
