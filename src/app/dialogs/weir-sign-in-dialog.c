#include "config.h"

#include "weir-sign-in-dialog.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-compat.h"
#include "weir-engine.h"
#include "weir-header.h"
#include "weir-sign-in-store.h"
#include "weir-sign-in-words.h"
#include "weir-text.h"
#include "weir-url.h"
#include "weir-widgets.h"

#define MAX_PROMPT 1000

/* The first four ways are in the order of the drop-down. */
typedef enum
{
  BY_PASSWORD,
  BY_TOKEN,
  BY_BROWSER,
  BY_KEYS,
  BY_SECRET,
  BY_HOST_KEY,
} Way;

static const struct
{
  WeirSignInKind kind;
  const char *user;   /* (nullable) This labels the first field. */
  const char *secret; /* (nullable) This labels the hidden field. */
  const char *hint;   /* (nullable) */
} ways[] = {
  [BY_PASSWORD] = { .kind = WEIR_SIGN_IN_PASSWORD,
                    .user = N_ ("User Name"),
                    .secret = N_ ("Password"),
                    .hint = N_ (
                        "Some sites want an app password, which you make in your account’s settings.") },
  [BY_TOKEN] = { .kind = WEIR_SIGN_IN_SESSION,
                 .secret = N_ ("Token"),
                 .hint = N_ (
                     "Make a token in your account’s settings on the site. If the site names a header for it, type “Name: token”.") },
  [BY_BROWSER] = { .kind = WEIR_SIGN_IN_SESSION,
                   .secret = N_ ("Copied Command"),
                   .hint = N_ (
                       "Sign in with your browser, press F12 and open Network. Load the page again, right-click its request, choose Copy as cURL, and paste it here.") },
  [BY_KEYS] = { .kind = WEIR_SIGN_IN_KEYS,
                .user = N_ ("Access Key ID"),
                .secret = N_ ("Secret Access Key"),
                .hint = N_ (
                    "The bucket’s owner gives you the keys, or you make them in the service’s console.") },
  [BY_SECRET] = { .kind = WEIR_SIGN_IN_SECRET, .secret = N_ ("Password") },
  [BY_HOST_KEY] = { .kind = WEIR_SIGN_IN_HOST_KEY,
                    .hint = N_ (
                        "Trust the key only if its fingerprint is the one that the server’s owner has given you.") },
};

#define WEIR_TYPE_SIGN_IN_FORM (weir_sign_in_form_get_type ())
G_DECLARE_FINAL_TYPE (WeirSignInForm, weir_sign_in_form, WEIR, SIGN_IN_FORM, GtkBox)

struct _WeirSignInForm
{
  GtkBox parent_instance;

  GtkLabel *prompt_label;          /* (unowned) */
  GtkDropDown *way_chooser;        /* (unowned) */
  GtkLabel *hint_label;            /* (unowned) */
  GtkWidget *user_entry;           /* (unowned) */
  GtkWidget *secret_entry;         /* (unowned) */
  GtkWidget *token_entry;          /* (unowned) */
  GtkWidget *endpoint_entry;       /* (unowned) */
  GtkLabel *verdict_label;         /* (unowned) */
  GtkCheckButton *remember_button; /* (unowned) */

  GtkWidget *dialog;    /* (unowned) The dialog owns the form. */
  GtkWidget *parent;    /* (owned) */
  WeirSignIn *question; /* (owned) */
  WeirSignIn *answer;   /* (owned) (nullable) The answer is NULL until the fields hold one. */
  Way way;
};

G_DEFINE_FINAL_TYPE (WeirSignInForm, weir_sign_in_form, GTK_TYPE_BOX)

/* ---- Reading the fields ---- */

/* Returns the first line of @entry, because pasted text can end in a line break. */
static char *
dup_line (GtkWidget *entry)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (entry));

  return g_strndup (text, strcspn (text, "\r\n"));
}

static const char *
or_null (const char *text)
{
  return text[0] != '\0' ? text : NULL;
}

/* Returns the answer in a curl command, or else sets @problem. */
static WeirSignIn *
read_command (const WeirImportReport *report, const char *origin, const char **problem)
{
  g_autoptr (GList) sign_ins = g_hash_table_get_values (report->sign_ins);

  for (GList *link = sign_ins; link != NULL; link = link->next)
    if (g_str_equal (((WeirSignIn *) link->data)->origin, origin))
      return weir_sign_in_copy (link->data);

  if (sign_ins != NULL)
    *problem = _ ("That command is for another site.");
  else if (report->refused > 0)
    *problem = _ ("That command sends data. Copy a request that only loads a page or a file.");
  else
    *problem = _ ("That command has no cookies or headers.");
  return NULL;
}

/* @token is a whole header, a token after its scheme as in "Token abc", or a bare token. */
static WeirSignIn *
read_token (const char *token, const char *origin)
{
  g_autofree char *header = strstr (token, ": ") != NULL ? g_strdup (token)
                            : strchr (token, ' ') != NULL
                                ? g_strconcat ("Authorization: ", token, NULL)
                                : g_strconcat ("Authorization: Bearer ", token, NULL);

  if (token[0] == '@' || !weir_header_check (header, NULL))
    return NULL;
  return weir_sign_in_copy (&(WeirSignIn){ .kind = WEIR_SIGN_IN_SESSION,
                                           .origin = origin,
                                           .headers = (const char *const[]){ header, NULL } });
}

static WeirSignIn *
read_session (WeirSignInForm *self, const char **problem)
{
  g_autofree char *text =
      g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (self->secret_entry))));
  g_autoptr (WeirImportReport) report = weir_engine_read_curl (text, NULL);
  WeirSignIn *answer = NULL;

  if (report != NULL)
    return read_command (report, self->question->origin, problem);
  if (text[0] != '\0' && self->way == BY_TOKEN)
    answer = read_token (text, self->question->origin);
  if (text[0] != '\0' && answer == NULL)
    *problem = self->way == BY_TOKEN ? _ ("That is neither a token nor a header.")
                                     : _ ("The command must start with “curl”.");
  return answer;
}

static WeirSignIn *
read_keys (WeirSignInForm *self, const char **problem)
{
  g_autofree char *id = g_strstrip (dup_line (self->user_entry));
  g_autofree char *key = g_strstrip (dup_line (self->secret_entry));
  g_autofree char *token = g_strstrip (dup_line (self->token_entry));
  g_autofree char *typed = g_strstrip (dup_line (self->endpoint_entry));
  g_autofree char *endpoint = g_strconcat (
      typed[0] != '\0' && weir_url_scheme_length (typed) == 0 ? "https://" : "", typed, NULL);

  if (endpoint[0] != '\0' &&
      !(g_str_has_prefix (endpoint, "http") && weir_url_check (endpoint, NULL)))
    *problem = _ ("The endpoint must be an address such as https://s3.example.org.");
  if (*problem != NULL || id[0] == '\0' || key[0] == '\0')
    return NULL;
  return weir_sign_in_copy (&(WeirSignIn){ .kind = WEIR_SIGN_IN_KEYS,
                                           .origin = self->question->origin,
                                           .user = id,
                                           .password = key,
                                           .session_token = or_null (token),
                                           .endpoint = or_null (endpoint) });
}

static WeirSignIn *
read_answer (WeirSignInForm *self, const char **problem)
{
  g_autofree char *user = g_strstrip (dup_line (self->user_entry));
  g_autofree char *password = dup_line (self->secret_entry);

  if (ways[self->way].kind == WEIR_SIGN_IN_SESSION)
    return read_session (self, problem);
  if (self->way == BY_KEYS)
    return read_keys (self, problem);
  return weir_sign_in_copy (
      &(WeirSignIn){ .kind = ways[self->way].kind,
                     .origin = self->question->origin,
                     .prompt = self->question->prompt,
                     .user = self->way == BY_PASSWORD ? user : NULL,
                     .password = self->way != BY_HOST_KEY ? password : NULL });
}

static void
show_text (GtkLabel *label, const char *text)
{
  gtk_label_set_text (label, text);
  gtk_widget_set_visible (GTK_WIDGET (label), text != NULL);
}

static void
on_changed (WeirSignInForm *self)
{
  const char *problem = NULL;
  g_autofree char *taken = NULL;

  g_clear_pointer (&self->answer, weir_sign_in_free);
  self->answer = read_answer (self, &problem);
  if (self->answer != NULL && ways[self->way].kind == WEIR_SIGN_IN_SESSION)
    {
      g_autofree char *names = weir_sign_in_describe (self->answer);

      /* Translators: %s is like "cookies sid, lang; header User-Agent". */
      taken = g_strdup_printf (_ ("Sent to this site only: %s"), names);
    }
  show_text (self->verdict_label, problem != NULL ? problem : taken);
  weir_widget_set_css_class (self->verdict_label, "error", problem != NULL);
  weir_compat_alert_enable_response (self->dialog, "accept", self->answer != NULL);
}

/* ---- Showing the fields ---- */

static void
show_entry (GtkWidget *entry, const char *label, const char *text)
{
  gtk_widget_set_visible (entry, label != NULL);
  gtk_editable_set_text (GTK_EDITABLE (entry), text != NULL ? text : "");
  if (label == NULL)
    return;
  g_object_set (entry, "placeholder-text", _ (label), NULL);
  weir_widget_set_accessible_name (entry, _ (label));
}

/* An s3:// address goes to Amazon for want of an endpoint. Any other server is its own endpoint. */
static gboolean
may_need_endpoint (const char *origin)
{
  return g_str_has_suffix (origin, ".amazonaws.com") ||
         g_str_has_suffix (origin, ".amazonaws.com.cn");
}

static void
show_way (WeirSignInForm *self, Way way)
{
  WeirSignIn asked = { .kind = ways[way].kind,
                       .origin = self->question->origin,
                       .prompt = self->question->prompt };
  const WeirSignIn *before = weir_sign_in_store_find (&asked);
  /* What took some work to get is remembered, unless the user says otherwise. */
  gboolean remembers = before != NULL
                           ? weir_sign_in_store_is_kept (&asked)
                           : way != BY_PASSWORD && way != BY_SECRET && way != BY_HOST_KEY;

  self->way = way;
  show_text (self->hint_label, ways[way].hint != NULL ? _ (ways[way].hint) : NULL);
  show_entry (self->user_entry, ways[way].user, before != NULL ? before->user : NULL);
  show_entry (self->secret_entry, ways[way].secret, NULL);
  show_entry (self->token_entry, way == BY_KEYS ? N_ ("Session Token, if Any") : NULL, NULL);
  show_entry (self->endpoint_entry,
              way == BY_KEYS && may_need_endpoint (asked.origin) ? N_ ("Endpoint, if Not Amazon’s")
                                                                 : NULL,
              before != NULL ? before->endpoint : self->question->endpoint);
  g_object_set (self->remember_button, "visible",
                way != BY_HOST_KEY && weir_sign_in_store_has_keyring () &&
                    !weir_sign_in_store_is_for_one_use (&asked),
                "active", remembers, NULL);
  on_changed (self);
}

static void
on_way_chosen (WeirSignInForm *self)
{
  show_way (self, gtk_drop_down_get_selected (self->way_chooser));
}

static void
on_user_entered (WeirSignInForm *self)
{
  gtk_widget_grab_focus (self->secret_entry);
}

static void
weir_sign_in_form_finalize (GObject *object)
{
  WeirSignInForm *self = WEIR_SIGN_IN_FORM (object);

  g_object_unref (self->parent);
  weir_sign_in_free (self->question);
  g_clear_pointer (&self->answer, weir_sign_in_free);
  G_OBJECT_CLASS (weir_sign_in_form_parent_class)->finalize (object);
}

static void
weir_sign_in_form_class_init (WeirSignInFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = weir_sign_in_form_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/Weir/weir-sign-in-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, WeirSignInForm, prompt_label);
  gtk_widget_class_bind_template_child (widget_class, WeirSignInForm, way_chooser);
  gtk_widget_class_bind_template_child (widget_class, WeirSignInForm, hint_label);
  gtk_widget_class_bind_template_child (widget_class, WeirSignInForm, user_entry);
  gtk_widget_class_bind_template_child (widget_class, WeirSignInForm, secret_entry);
  gtk_widget_class_bind_template_child (widget_class, WeirSignInForm, token_entry);
  gtk_widget_class_bind_template_child (widget_class, WeirSignInForm, endpoint_entry);
  gtk_widget_class_bind_template_child (widget_class, WeirSignInForm, verdict_label);
  gtk_widget_class_bind_template_child (widget_class, WeirSignInForm, remember_button);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_way_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_user_entered);
}

static void
weir_sign_in_form_init (WeirSignInForm *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* ---- The dialog ---- */

/* Each sentence takes an origin. */
static const char *
choose_sentence (WeirSignInKind kind, WeirAsking why)
{
  gboolean again = why == WEIR_ASKING_AGAIN;

  if (why == WEIR_ASKING_AFTER_FAILURE)
    /* Translators: here and in the next sentences, %s is an address such as "https://example.org".
     */
    return _ ("%s may let you in once you have signed in.");
  switch (kind)
    {
    case WEIR_SIGN_IN_SESSION:
      return again ? _ ("%s did not accept the token or the cookies. They may have expired.")
                   : _ ("%s asks for a token, or for your browser’s cookies.");
    case WEIR_SIGN_IN_KEYS:
      return again ? _ ("%s did not accept the keys.")
                   : _ ("%s asks for the keys of an S3 account.");
    case WEIR_SIGN_IN_SECRET:
      return again ? _ ("%s did not accept that. Try again.")
                   : _ ("%s needs a password or a passphrase.");
    case WEIR_SIGN_IN_HOST_KEY:
      return _ ("This computer does not know the key of %s yet.");
    case WEIR_SIGN_IN_PASSWORD:
    default:
      return again ? _ ("%s did not accept the user name and password. Try again.")
                   : _ ("%s asks for a user name and password.");
    }
}

char *
weir_sign_in_dialog_describe (const WeirSignIn *question, WeirAsking why)
{
  g_autofree char *origin = weir_text_printable (question->origin);
  GString *text = g_string_new (choose_sentence (question->kind, why));

  g_string_replace (text, "%s", origin, 1);
  /* The prompt of a question for keys says what is wrong with those that were sent. */
  if (question->kind == WEIR_SIGN_IN_KEYS && question->prompt != NULL)
    /* Translators: an address, and a reason such as "the secret key is wrong". */
    g_string_printf (text, _ ("%s did not accept the keys: %s."), origin, question->prompt);
  if (g_str_has_prefix (origin, "http:") || g_str_has_prefix (origin, "ftp:"))
    g_string_append_printf (text, "\n\n%s",
                            _ ("The connection is not encrypted, so others on the network could "
                               "read what you send."));
  return g_string_free (text, FALSE);
}

/* The buttons take the place of ssh's line that asks for "yes" or "no". A fingerprint gets a line
 * of its own, which it just fits. */
static char *
dup_printable_lines (const char *prompt)
{
  g_autofree char *copy = g_strndup (prompt, MAX_PROMPT);
  g_auto (GStrv) lines = g_strsplit (copy, "\n", -1);
  g_autoptr (GRegex) fingerprint = g_regex_new ("SHA256:([A-Za-z0-9+/]{43})\\.?", 0, 0, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (GStrv line = lines; *line != NULL; line++)
    {
      g_autofree char *shown = weir_text_printable (g_strchomp (*line));

      if (strstr (shown, "(yes/no") == NULL)
        g_string_append_printf (text, "%s\n", shown);
    }
  return g_regex_replace (fingerprint, g_strstrip (text->str), -1, 0, "SHA256:\n\\1", 0, NULL);
}

/* A session that came from a browser is renewed from the browser. */
static Way
choose_way (const WeirSignIn *question, WeirAsking why)
{
  const WeirSignIn *before = weir_sign_in_store_find (question);
  Way way = BY_PASSWORD;

  if (question->kind == WEIR_SIGN_IN_SESSION && before != NULL)
    return before->headers != NULL && before->headers[0] != NULL && before->headers[1] == NULL &&
                   g_ascii_strncasecmp (before->headers[0], "Cookie:", strlen ("Cookie:")) != 0
               ? BY_TOKEN
               : BY_BROWSER;
  if (question->kind == WEIR_SIGN_IN_SESSION && why == WEIR_ASKING_AFTER_FAILURE)
    return BY_BROWSER;
  while (ways[way].kind != question->kind)
    way++;
  return way;
}

GtkWidget *
weir_sign_in_dialog_present (GtkWidget *parent, const WeirSignIn *question, WeirAsking why)
{
  WeirSignInForm *self = g_object_new (WEIR_TYPE_SIGN_IN_FORM, NULL);
  g_autofree char *body = weir_sign_in_dialog_describe (question, why);
  g_autofree char *prompt = question->prompt != NULL && question->kind != WEIR_SIGN_IN_KEYS
                                ? dup_printable_lines (question->prompt)
                                : NULL;
  Way way = choose_way (question, why);
  gboolean has_choice = way <= BY_KEYS && g_str_has_prefix (question->origin, "http");

  self->parent = g_object_ref (parent);
  self->question = weir_sign_in_copy (question);
  self->dialog =
      way == BY_HOST_KEY
          ? weir_compat_confirmation_new (_ ("Trust This Server?"), body, _ ("_Trust"), self)
          : weir_compat_confirmation_new (_ ("Sign In"), body, _ ("_Sign In"), self);
  /* A stray Enter must not trust a key. */
  if (way == BY_HOST_KEY)
    g_object_set (self->dialog, "default-response", "cancel", NULL);

  show_text (self->prompt_label, prompt);
  gtk_widget_set_visible (GTK_WIDGET (self->way_chooser), has_choice);
  if (has_choice)
    gtk_drop_down_set_selected (self->way_chooser, way);
  show_way (self, way);
  weir_compat_dialog_present (self->dialog, parent);
  if (way != BY_HOST_KEY)
    gtk_widget_grab_focus (ways[way].user != NULL &&
                                   gtk_entry_get_text_length (GTK_ENTRY (self->user_entry)) == 0
                               ? self->user_entry
                               : self->secret_entry);
  return self->dialog;
}

GtkWidget *
weir_sign_in_dialog_present_after_failure (GtkWidget *parent, const char *origin)
{
  WeirSignIn guess = { .kind = weir_sign_in_store_guess_kind (origin), .origin = origin };

  return weir_sign_in_dialog_present (parent, &guess, WEIR_ASKING_AFTER_FAILURE);
}

gboolean
weir_sign_in_dialog_conclude (GtkWidget *dialog, const char *response)
{
  g_autoptr (GtkWidget) form = NULL;
  WeirSignInForm *self;

  if (!g_str_equal (response, "accept"))
    return FALSE;
  g_object_get (dialog, "extra-child", &form, NULL);
  self = WEIR_SIGN_IN_FORM (form);
  if (self->answer != NULL)
    weir_sign_in_store_add (self->answer, gtk_check_button_get_active (self->remember_button),
                            self->parent);
  return self->answer != NULL;
}
