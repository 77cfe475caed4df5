#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef void (*WeirCall) (gpointer data);

/* Runs calls from any thread on one main context, in order. Unlike an idle source for each call,
 * it costs the context the same however many are waiting. */
typedef struct _WeirMailbox WeirMailbox;

WeirMailbox *weir_mailbox_new (GMainContext *context);
/* Nothing may be waiting in it. One of its own calls may free it. */
void weir_mailbox_free (WeirMailbox *mailbox);
void weir_mailbox_post (WeirMailbox *mailbox, WeirCall call, gpointer data);

/* Counts work elsewhere that may yet post: 1 when it begins, and -1 when it is over. */
void weir_mailbox_expect (WeirMailbox *mailbox, int change);

/* Whether any such work is under way, or a call is waiting. */
gboolean weir_mailbox_is_busy (WeirMailbox *mailbox);

G_END_DECLS
