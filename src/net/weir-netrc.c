#include "config.h"

#include "weir-netrc.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-error.h"

#define BLANKS " \t\r\n"

struct _WeirNetrc
{
  GPtrArray *entries; /* (owned) Each element is a WeirNetrcEntry. */
};

static void
entry_free (gpointer data)
{
  WeirNetrcEntry *entry = data;

  g_free (entry->machine);
  g_free (entry->user);
  g_free (entry->password);
  g_free (entry);
}

/* Returns NULL unless a quoted word starts at the cursor and ends on the same line. */
static char *
read_quoted (const char **cursor)
{
  g_autoptr (GString) word = g_string_new (NULL);
  const char *p = *cursor;

  if (*p++ != '"')
    return NULL;
  for (; *p != '"'; p++)
    {
      if (*p == '\\' && (p[1] == '"' || p[1] == '\\'))
        p++;
      if (*p == '\0' || *p == '\n')
        return NULL;
      g_string_append_c (word, *p);
    }
  *cursor = p + 1;
  return g_strdup (word->str);
}

/* Returns the next word, or an empty string at the end of the text. */
static char *
read_word (const char **cursor)
{
  const char *start = *cursor += strspn (*cursor, BLANKS);
  char *quoted = read_quoted (cursor);

  if (quoted != NULL)
    return quoted;
  *cursor += strcspn (start, BLANKS);
  return g_strndup (start, *cursor - start);
}

/* Moves to the next keyword, and returns whether there is one. A comment can start only before a
 * keyword, because a password may begin with "#". */
static gboolean
skip_comments (const char **cursor)
{
  while (*(*cursor += strspn (*cursor, BLANKS)) == '#')
    *cursor += strcspn (*cursor, "\n");
  return **cursor != '\0';
}

/* A macro ends at the first empty line. */
static void
skip_macro (const char **cursor)
{
  do
    {
      *cursor += strcspn (*cursor, "\n");
      if (**cursor == '\n')
        *cursor += 1 + strspn (*cursor + 1, " \t\r");
    }
  while (**cursor != '\0' && **cursor != '\n');
}

/* People also write a machine as they copied it: "https://Example.org/". */
static char *
read_machine (const char **cursor)
{
  g_autofree char *word = read_word (cursor);
  gsize scheme = weir_url_scheme_length (word);
  const char *host = scheme > 0 ? word + scheme + strlen ("://") : word;

  return g_ascii_strdown (word, host - word + strcspn (host, "/"));
}

static void
read_field (char **field, const char **cursor)
{
  g_free (*field);
  *field = read_word (cursor);
}

static void
read_item (WeirNetrc *netrc, const char **cursor)
{
  g_autofree char *word = read_word (cursor);
  g_autofree char *keyword = g_ascii_strdown (word, -1);
  GPtrArray *entries = netrc->entries;
  WeirNetrcEntry *entry = entries->len > 0 ? entries->pdata[entries->len - 1] : NULL;

  if (g_str_equal (keyword, "machine") || g_str_equal (keyword, "default"))
    {
      entry = g_new (WeirNetrcEntry, 1);
      *entry = (WeirNetrcEntry){ .machine = g_str_equal (keyword, "machine") ? read_machine (cursor)
                                                                             : NULL,
                                 .user = g_strdup (""),
                                 .password = g_strdup ("") };
      g_ptr_array_add (entries, entry);
    }
  else if (g_str_equal (keyword, "macdef"))
    skip_macro (cursor);
  else if (g_str_equal (keyword, "account"))
    g_free (read_word (cursor));
  else if (entry != NULL && (g_str_equal (keyword, "login") || g_str_equal (keyword, "user")))
    read_field (&entry->user, cursor);
  else if (entry != NULL && g_str_equal (keyword, "password"))
    read_field (&entry->password, cursor);
}

WeirNetrc *
weir_netrc_parse (const char *text, GError **error)
{
  g_autoptr (WeirNetrc) netrc = g_new0 (WeirNetrc, 1);
  gboolean has_words = skip_comments (&text);

  netrc->entries = g_ptr_array_new_with_free_func (entry_free);
  while (skip_comments (&text))
    read_item (netrc, &text);

  if (has_words && netrc->entries->len == 0)
    {
      g_set_error_literal (error, WEIR_ERROR, WEIR_ERROR_FAILED,
                           _ ("it has no line like “machine HOST login USER password PASSWORD”"));
      return NULL;
    }
  return g_steal_pointer (&netrc);
}

void
weir_netrc_free (WeirNetrc *netrc)
{
  g_ptr_array_unref (netrc->entries);
  g_free (netrc);
}

const WeirNetrcEntry *
weir_netrc_find (WeirNetrc *netrc, const WeirUrl *url, const char *user, gboolean or_default)
{
  g_autofree char *host_and_port = g_strdup_printf ("%s:%d", url->host, url->port);
  g_autofree char *origin = weir_url_dup_origin (url);
  const WeirNetrcEntry *for_host = NULL;
  const WeirNetrcEntry *fallback = NULL;

  for (guint i = 0; i < netrc->entries->len; i++)
    {
      const WeirNetrcEntry *entry = netrc->entries->pdata[i];

      if ((entry->user[0] == '\0' && entry->password[0] == '\0') ||
          (user != NULL && !g_str_equal (user, entry->user)))
        continue;
      if (g_strcmp0 (entry->machine, origin) == 0)
        return entry;
      if (for_host == NULL && (g_strcmp0 (entry->machine, url->host) == 0 ||
                               g_strcmp0 (entry->machine, host_and_port) == 0))
        for_host = entry;
      if (entry->machine == NULL && or_default && fallback == NULL)
        fallback = entry;
    }
  return for_host != NULL ? for_host : fallback;
}
