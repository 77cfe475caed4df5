#include "weir-logins.h"

/* A login that has worked may still be refused for some files. After this many refusals in a row,
 * the password has more likely changed. */
#define MAX_STRIKES 32
/* The number of logins is bounded, because a list can have a different login in every URL. */
#define MAX_REMEMBERED 4096

struct _WeirLogins
{
  WeirNetrc *netrc; /* (owned) (nullable) */
  /* (owned) The table maps an origin to a GStrv of the user and password that were typed. */
  GHashTable *given;
  /* (owned) The table maps an origin to a GPtrArray of the passwords that were typed for its
   * shares. The newest comes first. */
  GHashTable *secrets;
  GHashTable *known; /* (owned) The table maps an origin, a user and a password to a WeirLogin. */
};

/* A login is reference-counted. */
struct _WeirLogin
{
  char *user;     /* (owned) */
  char *password; /* (owned) */
  gboolean accepted;
  /* Sent without a challenge, the password would go in the clear or be turned down again. */
  gboolean only_if_asked;
  guint strikes;       /* The login has been refused this many times since it was last accepted. */
  GCancellable *trial; /* (owned) (nullable) The trial is set while a request tries the login. */
};

static void
login_finalize (gpointer data)
{
  WeirLogin *login = data;

  g_free (login->user);
  g_free (login->password);
}

static void
login_unref (gpointer login)
{
  g_rc_box_release_full (login, login_finalize);
}

static char *
make_key (const char *origin, const char *user, const char *password)
{
  return g_strjoin ("\n", origin, user, password, NULL);
}

static WeirLogin *
find (WeirLogins *logins, const char *origin, const char *user, const char *password, gboolean add)
{
  g_autofree char *key = make_key (origin, user, password);
  WeirLogin *login = g_hash_table_lookup (logins->known, key);

  if (login != NULL || !add)
    return login;

  if (g_hash_table_size (logins->known) >= MAX_REMEMBERED)
    weir_logins_reset (logins);
  login = g_rc_box_new0 (WeirLogin);
  login->user = g_strdup (user);
  login->password = g_strdup (password);
  g_hash_table_insert (logins->known, g_steal_pointer (&key), login);
  return login;
}

static const WeirNetrcEntry *
find_entry (WeirLogins *logins, const WeirVisit *visit)
{
  return weir_credential_find_login (logins->netrc, visit->url, visit->user, &visit->route,
                                     visit->withheld);
}

/* Some login hosts show a form and never send a challenge. A host that .netrc names gets its login
 * anyway, over https. */
static gboolean
is_named_over_https (WeirLogins *logins, const WeirVisit *visit)
{
  const WeirNetrcEntry *entry = visit->url->https ? find_entry (logins, visit) : NULL;

  return entry != NULL && entry->machine != NULL;
}

static WeirLogin *
find_in_url (WeirLogins *logins, const WeirVisit *visit)
{
  const char *password = visit->password;

  if (password == NULL)
    {
      const WeirNetrcEntry *entry = find_entry (logins, visit);

      password = entry != NULL ? entry->password : "";
    }
  return find (logins, visit->origin, visit->user, password, TRUE);
}

/* Returns the login that the user typed for this origin, or else the login in .netrc. */
static WeirLogin *
find_stored (WeirLogins *logins, const WeirVisit *visit)
{
  gboolean asked = visit->asked != WEIR_SCHEME_NONE;
  GStrv given = g_hash_table_lookup (logins->given, visit->origin);
  const WeirNetrcEntry *entry;

  if (given != NULL)
    return find (logins, visit->origin, given[0], given[1], asked);
  if (visit->user != NULL ||
      (!asked && !visit->url->https && g_hash_table_size (logins->known) == 0))
    return NULL;
  entry = find_entry (logins, visit);
  return entry != NULL ? find (logins, visit->origin, entry->user, entry->password,
                               asked || is_named_over_https (logins, visit))
                       : NULL;
}

static WeirLogin *
unless_turned_down (WeirLogin *login, gboolean *turned_down)
{
  if (login == NULL || login->strikes < (login->accepted ? MAX_STRIKES : 1))
    return login;
  if (turned_down != NULL)
    *turned_down = TRUE;
  return NULL;
}

/* Each share of a server has its own password. Returns the newest password that this share has not
 * turned down, unless it has accepted an older one. */
static WeirLogin *
find_secret (WeirLogins *logins, const WeirVisit *visit, gboolean *turned_down)
{
  GPtrArray *secrets = g_hash_table_lookup (logins->secrets, visit->origin);
  const char *user = visit->user != NULL ? visit->user : "anonymous";
  gsize length = secrets != NULL ? weir_credential_measure_share (visit->url) : 0;
  g_autofree char *share = NULL;
  WeirLogin *login = NULL;

  if (length == 0)
    return NULL;

  share = g_strdup_printf ("%s%.*s", visit->origin, (int) length, visit->url->path);
  for (guint i = 0; i < secrets->len; i++)
    {
      WeirLogin *known = find (logins, share, user, secrets->pdata[i], FALSE);

      if (known != NULL && known->accepted && unless_turned_down (known, NULL) != NULL)
        return known;
    }
  for (guint i = 0; i < secrets->len && login == NULL; i++)
    login = unless_turned_down (find (logins, share, user, secrets->pdata[i], TRUE), turned_down);
  return login;
}

static void
give_secret (WeirLogins *logins, const char *origin, const char *password)
{
  GPtrArray *secrets = g_hash_table_lookup (logins->secrets, origin);
  guint index;

  if (secrets == NULL)
    {
      secrets = g_ptr_array_new_with_free_func (g_free);
      g_hash_table_insert (logins->secrets, g_strdup (origin), secrets);
    }
  /* A password that is typed again is tried again. */
  if (g_ptr_array_find_with_equal_func (secrets, password, g_str_equal, &index))
    {
      g_ptr_array_remove_index (secrets, index);
      weir_logins_reset (logins);
    }
  g_ptr_array_insert (secrets, 0, g_strdup (password));
}

WeirLogins *
weir_logins_new (void)
{
  WeirLogins *logins = g_new0 (WeirLogins, 1);

  logins->given =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev);
  logins->secrets =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  logins->known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, login_unref);
  return logins;
}

void
weir_logins_free (WeirLogins *logins)
{
  g_clear_pointer (&logins->netrc, weir_netrc_free);
  g_hash_table_unref (logins->given);
  g_hash_table_unref (logins->secrets);
  g_hash_table_unref (logins->known);
  g_free (logins);
}

void
weir_logins_set_netrc (WeirLogins *logins, WeirNetrc *netrc)
{
  g_clear_pointer (&logins->netrc, weir_netrc_free);
  logins->netrc = netrc;
}

void
weir_logins_give (WeirLogins *logins, const char *origin, const char *user, const char *password)
{
  const char *pair[] = { user, password != NULL ? password : "", NULL };
  g_autofree char *key = NULL;

  if (user == NULL)
    {
      give_secret (logins, origin, pair[1]);
      return;
    }

  key = make_key (origin, pair[0], pair[1]);
  g_hash_table_insert (logins->given, g_strdup (origin), g_strdupv ((GStrv) pair));
  g_hash_table_remove (logins->known, key);
}

gboolean
weir_logins_has_given (WeirLogins *logins, const char *origin)
{
  return g_hash_table_contains (logins->given, origin) ||
         g_hash_table_contains (logins->secrets, origin);
}

static gboolean
is_turned_down (gpointer origin, gpointer value, gpointer logins)
{
  GStrv given = value;
  gboolean turned_down = FALSE;

  unless_turned_down (find (logins, origin, given[0], given[1], FALSE), &turned_down);
  return turned_down;
}

void
weir_logins_reset (WeirLogins *logins)
{
  /* A file may have been mended by the next run, but a typed password stays wrong. */
  g_hash_table_foreach_remove (logins->given, is_turned_down, logins);
  g_hash_table_remove_all (logins->known);
}

void
weir_logins_forget_secrets (WeirLogins *logins)
{
  g_hash_table_remove_all (logins->secrets);
}

WeirLogin *
weir_logins_choose (WeirLogins *logins, const WeirVisit *visit, gboolean *turned_down)
{
  WeirLogin *login = find_secret (logins, visit, turned_down);
  gboolean in_url;

  if (login == NULL && visit->user != NULL)
    login = unless_turned_down (find_in_url (logins, visit), turned_down);
  in_url = login != NULL && visit->user != NULL;
  if (login == NULL)
    login = unless_turned_down (find_stored (logins, visit), turned_down);

  if (login == NULL || visit->asked != WEIR_SCHEME_NONE)
    return login;
  /* A login in a URL was written for this very request, and some servers never ask. */
  return (in_url || login->accepted || is_named_over_https (logins, visit)) && !login->only_if_asked
             ? login
             : NULL;
}

GCancellable *
weir_login_get_trial (WeirLogin *login)
{
  return login->trial;
}

WeirLogin *
weir_login_use (WeirLogin *login, const WeirAuthChallenge *challenge, SoupMessage *message)
{
  g_assert (login->trial == NULL);

  if (!login->accepted)
    login->trial = g_cancellable_new ();
  login->only_if_asked = challenge->scheme == WEIR_SCHEME_DIGEST;
  weir_auth_challenge_answer (challenge, message, login->user, login->password);
  return g_rc_box_acquire (login);
}

const char *
weir_login_get_password (const WeirLogin *login)
{
  return login->password;
}

void
weir_login_wait_to_be_asked (WeirLogin *login)
{
  login->only_if_asked |= !login->accepted;
}

/* A server that is failing, busy or forbidding may not have looked at the password. */
static gboolean
shows_acceptance (guint status)
{
  return SOUP_STATUS_IS_SUCCESSFUL (status) || SOUP_STATUS_IS_REDIRECTION (status) ||
         status == SOUP_STATUS_NOT_FOUND || status == SOUP_STATUS_GONE;
}

void
weir_login_conclude (WeirLogin *login, guint status)
{
  g_autoptr (GCancellable) trial = g_steal_pointer (&login->trial);

  if (status == SOUP_STATUS_UNAUTHORIZED)
    {
      login->strikes++;
    }
  else if (shows_acceptance (status))
    {
      login->accepted = TRUE;
      login->strikes = 0;
    }

  g_cancellable_cancel (trial);
  login_unref (login);
}
