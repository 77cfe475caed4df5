#include "weir-mailbox.h"

typedef struct
{
  WeirCall call;
  gpointer data; /* (unowned) */
} Letter;

struct _WeirMailbox
{
  GSource source;
  int n_expected; /* This count is atomic. */
  int is_due;     /* This flag is atomic. */
  Letter when_idle;
  GMutex lock;
  GArray *letters; /* (owned) Holds Letter. The lock guards the array. */
};

/* A source's ready time would wake the main loop each time that it is set or cleared, even by the
 * loop's own thread. */
static gboolean
check (GSource *source)
{
  return g_atomic_int_get (&((WeirMailbox *) source)->is_due);
}

static gboolean
prepare (GSource *source, int *timeout)
{
  *timeout = -1;
  return check (source);
}

static void
make_due (WeirMailbox *mailbox)
{
  GMainContext *context = g_source_get_context (&mailbox->source);

  if (g_atomic_int_compare_and_exchange (&mailbox->is_due, FALSE, TRUE) &&
      !g_main_context_is_owner (context))
    g_main_context_wakeup (context);
}

static gboolean
dispatch (GSource *source, GSourceFunc callback, gpointer user_data)
{
  WeirMailbox *mailbox = (WeirMailbox *) source;
  g_autoptr (GArray) letters = NULL;

  g_mutex_lock (&mailbox->lock);
  letters = mailbox->letters;
  mailbox->letters = g_array_new (FALSE, FALSE, sizeof (Letter));
  g_atomic_int_set (&mailbox->is_due, FALSE);
  g_mutex_unlock (&mailbox->lock);

  for (guint i = 0; i < letters->len; i++)
    {
      const Letter *letter = &g_array_index (letters, Letter, i);

      letter->call (letter->data);
    }
  if (mailbox->when_idle.call != NULL && !weir_mailbox_is_busy (mailbox))
    {
      Letter last = mailbox->when_idle;

      mailbox->when_idle.call = NULL;
      last.call (last.data);
    }
  return G_SOURCE_CONTINUE;
}

static void
finalize (GSource *source)
{
  WeirMailbox *mailbox = (WeirMailbox *) source;

  g_warn_if_fail (mailbox->letters->len == 0);
  g_array_unref (mailbox->letters);
  g_mutex_clear (&mailbox->lock);
}

WeirMailbox *
weir_mailbox_new (GMainContext *context)
{
  static GSourceFuncs funcs = {
    .prepare = prepare, .check = check, .dispatch = dispatch, .finalize = finalize
  };
  WeirMailbox *mailbox = (WeirMailbox *) g_source_new (&funcs, sizeof (WeirMailbox));

  g_mutex_init (&mailbox->lock);
  mailbox->letters = g_array_new (FALSE, FALSE, sizeof (Letter));
  g_source_set_static_name (&mailbox->source, "WeirMailbox");
  g_source_attach (&mailbox->source, context);
  return mailbox;
}

void
weir_mailbox_free (WeirMailbox *mailbox)
{
  g_source_destroy (&mailbox->source);
  g_source_unref (&mailbox->source);
}

void
weir_mailbox_post (WeirMailbox *mailbox, WeirCall call, gpointer data)
{
  Letter letter = { call, data };

  g_mutex_lock (&mailbox->lock);
  g_array_append_val (mailbox->letters, letter);
  make_due (mailbox);
  g_mutex_unlock (&mailbox->lock);
}

void
weir_mailbox_expect (WeirMailbox *mailbox, int change)
{
  g_atomic_int_add (&mailbox->n_expected, change);
}

gboolean
weir_mailbox_is_busy (WeirMailbox *mailbox)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mailbox->lock);

  return g_atomic_int_get (&mailbox->n_expected) > 0 || mailbox->letters->len > 0;
}

void
weir_mailbox_call_when_idle (WeirMailbox *mailbox, WeirCall call, gpointer data)
{
  mailbox->when_idle = (Letter){ call, data };
  make_due (mailbox);
}
