#include "weir-login-prompter.h"

#include "weir-compat.h"
#include "weir-sign-in-dialog.h"
#include "weir-sign-in-store.h"

typedef struct
{
  WeirSignIn *question; /* (owned) */
  WeirAsking why;
} Request;

struct _WeirLoginPrompter
{
  GObject parent_instance;

  WeirEngine *engine; /* (owned) */
  GtkWidget *parent;  /* (unowned) */
  /* (owned) Maps the store's key of each answer that the engine has had to its kind. */
  GHashTable *given;
  GQueue waiting;    /* (owned) These Requests need the user. The dialog shows the first. */
  GtkWidget *dialog; /* (owned) (nullable) */
  gboolean has_declined;
};

G_DEFINE_FINAL_TYPE (WeirLoginPrompter, weir_login_prompter, G_TYPE_OBJECT)

static guint asking_signal;

static void ask_next (WeirLoginPrompter *self);

static void
request_free (gpointer data)
{
  g_autofree Request *request = data;

  weir_sign_in_free (request->question);
}

/* A server that misses these may ask nothing, and send a sign-in page or only its public files. */
static gboolean
goes_unasked (WeirSignInKind kind)
{
  return kind == WEIR_SIGN_IN_SESSION || kind == WEIR_SIGN_IN_KEYS;
}

static void
give (WeirLoginPrompter *self, const WeirSignIn *answer)
{
  if (!weir_sign_in_store_is_for_one_use (answer))
    g_hash_table_insert (self->given, weir_sign_in_store_dup_key (answer),
                         GINT_TO_POINTER (answer->kind));
  weir_engine_answer_login (self->engine, answer);
}

static gboolean
was_given (WeirLoginPrompter *self, const WeirSignIn *question)
{
  g_autofree char *key = weir_sign_in_store_dup_key (question);

  return g_hash_table_contains (self->given, key);
}

static GtkWidget *
steal_dialog (WeirLoginPrompter *self)
{
  g_signal_handlers_disconnect_by_data (self->dialog, self);
  return g_steal_pointer (&self->dialog);
}

static void
close_dialog (WeirLoginPrompter *self)
{
  g_autoptr (GtkWidget) dialog = self->dialog != NULL ? steal_dialog (self) : NULL;

  if (dialog != NULL && gtk_widget_get_realized (dialog))
    weir_compat_dialog_close (dialog);
}

/* A wrong password that is sent in every run can lock the account. It stays while the dialog is
 * open, which takes the user name from it. */
static void
forget_rejected (gpointer data, gpointer unused)
{
  const Request *request = data;

  if (request->why == WEIR_ASKING_AGAIN && !goes_unasked (request->question->kind))
    weir_sign_in_store_remove (request->question);
}

static void
decline (WeirLoginPrompter *self)
{
  Request *request = g_queue_pop_head (&self->waiting);

  forget_rejected (request, self);
  weir_engine_decline_login (self->engine, request->question->origin);
  self->has_declined = TRUE;
  request_free (request);
  ask_next (self);
}

/* An answer comes back through the store's signal, as it does for every other prompter. */
static void
on_response (WeirLoginPrompter *self, const char *response)
{
  g_autoptr (GtkWidget) dialog = steal_dialog (self);

  if (!weir_sign_in_dialog_conclude (dialog, response))
    decline (self);
}

static void
ask_next (WeirLoginPrompter *self)
{
  const Request *request = g_queue_peek_head (&self->waiting);
  g_autofree char *message = NULL;
  gboolean is_unattended = FALSE;

  if (request == NULL || self->dialog != NULL)
    return;
  message = weir_sign_in_dialog_describe (request->question, request->why);
  g_signal_emit (self, asking_signal, 0, message, &is_unattended);
  if (is_unattended)
    {
      decline (self);
      return;
    }
  self->dialog =
      g_object_ref (weir_sign_in_dialog_present (self->parent, request->question, request->why));
  g_signal_connect_swapped (self->dialog, "response", G_CALLBACK (on_response), self);
}

/* The user may answer a web server in another way than it has asked for. */
static int
compare_with_answer (gconstpointer request, gconstpointer data)
{
  const WeirSignIn *question = ((const Request *) request)->question;
  const WeirSignIn *answer = data;

  return !g_str_equal (question->origin, answer->origin) ||
         (!goes_unasked (answer->kind) && g_strcmp0 (question->prompt, answer->prompt) != 0);
}

static void
on_added (WeirLoginPrompter *self, const WeirSignIn *answer)
{
  GList *answered = g_queue_find_custom (&self->waiting, answer, compare_with_answer);

  if (answered != NULL || goes_unasked (answer->kind) || was_given (self, answer))
    give (self, answer);
  if (answered == NULL)
    return;
  if (answered == self->waiting.head)
    close_dialog (self);
  if (((Request *) answered->data)->question->kind != answer->kind)
    forget_rejected (answered->data, self);
  request_free (answered->data);
  g_queue_delete_link (&self->waiting, answered);
  ask_next (self);
}

static void
on_removed (WeirLoginPrompter *self, const WeirSignIn *answer)
{
  g_autofree char *key = weir_sign_in_store_dup_key (answer);

  g_hash_table_remove (self->given, key);
  if (goes_unasked (answer->kind))
    weir_engine_answer_login (self->engine,
                              &(WeirSignIn){ .kind = answer->kind, .origin = answer->origin });
}

static void
on_login_needed (WeirLoginPrompter *self, const WeirSignIn *question, gboolean turned_down)
{
  const WeirSignIn *known = weir_sign_in_store_find (question);
  Request request = { .why = turned_down || known != NULL ? WEIR_ASKING_AGAIN : WEIR_ASKING_FIRST };

  weir_sign_in_store_note_question (question);
  if (known != NULL && !was_given (self, question))
    give (self, known);
  else if (g_queue_find_custom (&self->waiting, question, compare_with_answer) == NULL)
    {
      request.question = weir_sign_in_copy (question);
      g_queue_push_tail (&self->waiting, g_memdup2 (&request, sizeof request));
      ask_next (self);
    }
}

static gboolean
is_for_one_run (gpointer key, gpointer kind, gpointer unused)
{
  return GPOINTER_TO_INT (kind) == WEIR_SIGN_IN_SECRET;
}

static void
stop_asking (WeirLoginPrompter *self)
{
  close_dialog (self);
  g_queue_clear_full (&self->waiting, request_free);
  g_hash_table_foreach_remove (self->given, is_for_one_run, NULL);
}

static void
on_finished (WeirLoginPrompter *self)
{
  g_queue_foreach (&self->waiting, forget_rejected, self);
  stop_asking (self);
}

static void
weir_login_prompter_finalize (GObject *object)
{
  WeirLoginPrompter *self = WEIR_LOGIN_PROMPTER (object);

  stop_asking (self);
  g_hash_table_unref (self->given);
  g_object_unref (self->engine);
  G_OBJECT_CLASS (weir_login_prompter_parent_class)->finalize (object);
}

static void
weir_login_prompter_class_init (WeirLoginPrompterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_login_prompter_finalize;
  asking_signal = g_signal_new ("asking", WEIR_TYPE_LOGIN_PROMPTER, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_BOOLEAN, 1, G_TYPE_STRING);
}

static void
weir_login_prompter_init (WeirLoginPrompter *self)
{
  self->given = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
}

WeirLoginPrompter *
weir_login_prompter_new (WeirEngine *engine, GtkWidget *parent)
{
  WeirLoginPrompter *self = g_object_new (WEIR_TYPE_LOGIN_PROMPTER, NULL);
  WeirSignInStore *store = weir_sign_in_store_get ();
  g_autoptr (GList) known = weir_sign_in_store_list ();

  self->engine = g_object_ref (engine);
  self->parent = parent;
  for (GList *link = known; link != NULL; link = link->next)
    on_added (self, link->data);
  g_signal_connect_object (store, "added", G_CALLBACK (on_added), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (store, "removed", G_CALLBACK (on_removed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (engine, "login-needed", G_CALLBACK (on_login_needed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (engine, "finished", G_CALLBACK (on_finished), self, G_CONNECT_SWAPPED);
  return self;
}

gboolean
weir_login_prompter_has_declined (WeirLoginPrompter *self)
{
  return self->has_declined;
}
