#include "config.h"

#include "weir-login-prompter.h"

#include <glib/gi18n-lib.h>

#include "weir-compat.h"
#include "weir-keyring.h"
#include "weir-text.h"

/* A Site holds what the prompter knows about one origin. */
typedef struct
{
  char *origin; /* (owned) */
  char *user;   /* (owned) (nullable) The user name that was tried last. */
  gboolean turned_down;
  gboolean looked_up;
  gboolean has_keyring;
  gboolean remembered;
} Site;

struct _WeirLoginPrompter
{
  GObject parent_instance;

  WeirEngine *engine; /* (owned) */
  GtkWidget *parent;  /* (unowned) */
  GHashTable *sites;  /* (owned) Maps an origin to its Site. */
  /* The unowned sites that need a login. The first is being served. */
  GQueue waiting;

  GCancellable *lookup;            /* (owned) (nullable) Set during a look-up in the keyring. */
  GtkWidget *dialog;               /* (owned) (nullable) Set while the login prompt is shown. */
  GtkEditable *user_entry;         /* (unowned) (nullable) */
  GtkEditable *password_entry;     /* (unowned) (nullable) */
  GtkCheckButton *remember_button; /* (unowned) (nullable) */
};

G_DEFINE_FINAL_TYPE (WeirLoginPrompter, weir_login_prompter, G_TYPE_OBJECT)

static guint asking_signal;

static void serve_next (WeirLoginPrompter *self);

static void
site_free (gpointer data)
{
  Site *site = data;

  g_free (site->origin);
  g_free (site->user);
  g_free (site);
}

static void
answer (WeirLoginPrompter *self, const char *user, const char *password)
{
  Site *site = g_queue_pop_head (&self->waiting);

  if (user != NULL)
    {
      g_free (site->user);
      site->user = g_strdup (user);
      weir_engine_answer_login (
          self->engine,
          &(WeirSignIn){ .origin = site->origin, .user = user, .password = password });
    }
  else
    weir_engine_decline_login (self->engine, site->origin);
  serve_next (self);
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GtkWidget) parent = user_data;
  g_autoptr (GError) error = NULL;

  if (!weir_keyring_change_finish (result, &error) && gtk_widget_get_mapped (parent))
    weir_compat_tell (parent, _ ("Could Not Change the Keyring"), error->message);
}

static void
remember (WeirLoginPrompter *self, const char *user, const char *password)
{
  Site *site = g_queue_peek_head (&self->waiting);
  gboolean wanted = gtk_check_button_get_active (self->remember_button);
  const char *lines[] = { user, password, NULL };

  if (wanted || site->remembered)
    weir_keyring_save_async (WEIR_SECRET_LOGIN, site->origin, wanted ? lines : NULL, on_saved,
                             g_object_ref (self->parent));
  site->remembered = wanted;
}

static GtkWidget *
steal_dialog (WeirLoginPrompter *self)
{
  g_signal_handlers_disconnect_by_data (self->dialog, self);
  return g_steal_pointer (&self->dialog);
}

/* Returns the first line of @entry, because pasted text can end in a line break. */
static char *
dup_line (GtkEditable *entry)
{
  const char *text = gtk_editable_get_text (entry);

  return g_strndup (text, strcspn (text, "\r\n"));
}

static void
on_response (WeirLoginPrompter *self, const char *response)
{
  g_autofree char *user = g_strstrip (dup_line (self->user_entry));
  g_autofree char *password = dup_line (self->password_entry);
  gboolean signs_in = g_str_equal (response, "accept");

  if (signs_in)
    remember (self, user, password);
  g_object_unref (steal_dialog (self));
  answer (self, signs_in ? user : NULL, signs_in ? password : NULL);
}

static char *
describe_request (const Site *site)
{
  g_autofree char *origin = weir_text_printable (site->origin);
  GString *text = g_string_new (NULL);

  if (site->turned_down)
    /* Translators: %s is an address, such as "https://example.org". */
    g_string_printf (text, _ ("%s did not accept the user name and password. Try again."), origin);
  else
    /* Translators: %s is an address, such as "https://example.org". */
    g_string_printf (text, _ ("%s asks for a user name and password."), origin);
  if (!g_str_has_prefix (origin, "https:"))
    g_string_append_printf (text, "\n\n%s",
                            _ ("The connection is not encrypted, so others on the network could "
                               "read them."));
  return g_string_free (text, FALSE);
}

static void
ask_user (WeirLoginPrompter *self, const Site *site)
{
  g_autofree char *body = describe_request (site);
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/org/example/Weir/weir-login-prompter.ui");

  g_signal_emit (self, asking_signal, 0, body);
  self->dialog = g_object_ref_sink (weir_compat_confirmation_new (
      _ ("Sign In"), body, _ ("_Sign In"), gtk_builder_get_object (builder, "form")));
  self->user_entry = GTK_EDITABLE (gtk_builder_get_object (builder, "user_entry"));
  self->password_entry = GTK_EDITABLE (gtk_builder_get_object (builder, "password_entry"));
  self->remember_button = GTK_CHECK_BUTTON (gtk_builder_get_object (builder, "remember_button"));
  gtk_editable_set_text (self->user_entry, site->user != NULL ? site->user : "");
  g_object_set (self->remember_button, "visible", site->has_keyring, "active", site->remembered,
                NULL);
  g_signal_connect_swapped (self->user_entry, "activate", G_CALLBACK (gtk_widget_grab_focus),
                            self->password_entry);
  g_signal_connect_swapped (self->dialog, "response", G_CALLBACK (on_response), self);
  weir_compat_dialog_present (self->dialog, self->parent);
  gtk_widget_grab_focus (GTK_WIDGET (site->user != NULL ? self->password_entry : self->user_entry));
}

/* A look-up in the keyring can outlast the prompter that began it. */
typedef struct
{
  /* Valid only until the look-up is cancelled. */
  WeirLoginPrompter *prompter; /* (unowned) */
  GCancellable *cancellable;   /* (owned) */
} Lookup;

static void
on_looked_up (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autofree Lookup *lookup = user_data;
  g_autoptr (GCancellable) cancellable = lookup->cancellable;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) login = weir_keyring_look_up_finish (result, &error);
  WeirLoginPrompter *self = lookup->prompter;
  Site *site;

  if (g_cancellable_is_cancelled (cancellable))
    return;
  g_clear_object (&self->lookup);
  site = g_queue_peek_head (&self->waiting);
  site->looked_up = TRUE;
  site->has_keyring = error == NULL;
  site->remembered = login != NULL && g_strv_length (login) == 2;
  if (site->remembered)
    answer (self, login[0], login[1]);
  else
    ask_user (self, site);
}

static void
serve_next (WeirLoginPrompter *self)
{
  Site *site = g_queue_peek_head (&self->waiting);
  Lookup *lookup;

  if (site == NULL)
    return;
  /* The keyring is tried once even after a rejection, because the rejected login may have come
   * from elsewhere, such as a .netrc file. */
  if (site->turned_down && site->looked_up)
    {
      ask_user (self, site);
      return;
    }
  self->lookup = g_cancellable_new ();
  lookup = g_new (Lookup, 1);
  *lookup = (Lookup){ self, g_object_ref (self->lookup) };
  weir_keyring_look_up_async (WEIR_SECRET_LOGIN, site->origin, self->lookup, on_looked_up, lookup);
}

static void
on_login_needed (WeirLoginPrompter *self, const WeirSignIn *question, gboolean turned_down)
{
  const char *origin = question->origin;
  Site *site = g_hash_table_lookup (self->sites, origin);

  if (question->kind != WEIR_SIGN_IN_PASSWORD)
    {
      weir_engine_decline_login (self->engine, origin);
      return;
    }
  if (site == NULL)
    {
      site = g_new0 (Site, 1);
      site->origin = g_strdup (origin);
      g_hash_table_insert (self->sites, site->origin, site);
    }
  if (g_queue_find (&self->waiting, site) != NULL)
    return;
  site->turned_down = turned_down;
  g_queue_push_tail (&self->waiting, site);
  if (self->waiting.length == 1)
    serve_next (self);
}

static void
stop_asking (WeirLoginPrompter *self)
{
  g_queue_clear (&self->waiting);
  g_cancellable_cancel (self->lookup);
  g_clear_object (&self->lookup);
  if (self->dialog != NULL)
    {
      g_autoptr (GtkWidget) dialog = steal_dialog (self);

      if (gtk_widget_get_realized (dialog))
        weir_compat_dialog_close (dialog);
    }
}

static void
weir_login_prompter_finalize (GObject *object)
{
  WeirLoginPrompter *self = WEIR_LOGIN_PROMPTER (object);

  stop_asking (self);
  g_hash_table_unref (self->sites);
  g_object_unref (self->engine);
  G_OBJECT_CLASS (weir_login_prompter_parent_class)->finalize (object);
}

static void
weir_login_prompter_class_init (WeirLoginPrompterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weir_login_prompter_finalize;
  asking_signal = g_signal_new ("asking", WEIR_TYPE_LOGIN_PROMPTER, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
weir_login_prompter_init (WeirLoginPrompter *self)
{
  self->sites = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, site_free);
}

WeirLoginPrompter *
weir_login_prompter_new (WeirEngine *engine, GtkWidget *parent)
{
  WeirLoginPrompter *self = g_object_new (WEIR_TYPE_LOGIN_PROMPTER, NULL);

  self->engine = g_object_ref (engine);
  self->parent = parent;
  g_signal_connect_object (engine, "login-needed", G_CALLBACK (on_login_needed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (engine, "finished", G_CALLBACK (stop_asking), self, G_CONNECT_SWAPPED);
  return self;
}
