#include "config.h"

#include "weir-sign-in-words.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-header.h"
#include "weir-text.h"

#define MAX_NAMES 8
#define MAX_NAME_LENGTH 40
#define MAX_ORIGINS 3

typedef struct
{
  GString *text; /* (owned) */
  guint count;
} Names;

static void
add_name (Names *names, const char *name)
{
  g_autofree char *shown = weir_text_shorten (name, MAX_NAME_LENGTH);

  if (names->count <= MAX_NAMES)
    g_string_append_printf (names->text, "%s%s", names->count > 0 ? ", " : "",
                            names->count < MAX_NAMES ? shown : "…");
  names->count++;
}

/* A cookie without an equals sign is all value. */
static void
add_cookie_names (Names *names, const char *header)
{
  g_auto (GStrv) cookies = g_strsplit (strchr (header, ':') + 1, ";", -1);

  for (GStrv cookie = cookies; *cookie != NULL; cookie++)
    {
      g_autofree char *name = g_strndup (*cookie, strcspn (*cookie, "="));

      if (strchr (*cookie, '=') != NULL)
        add_name (names, g_strstrip (name));
    }
}

char *
weir_sign_in_describe (const WeirSignIn *sign_in)
{
  g_autoptr (GString) cookie_names = g_string_new (NULL);
  g_autoptr (GString) header_names = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  Names cookies = { .text = cookie_names };
  Names headers = { .text = header_names };

  if (sign_in->kind == WEIR_SIGN_IN_PASSWORD)
    return g_strdup (_ ("a user name and password"));

  for (gsize i = 0; sign_in->headers != NULL && sign_in->headers[i] != NULL; i++)
    {
      g_autofree char *name = weir_header_dup_name (sign_in->headers[i]);
      guint before = cookies.count;

      if (g_ascii_strcasecmp (name, "Cookie") == 0)
        add_cookie_names (&cookies, sign_in->headers[i]);
      if (cookies.count == before)
        add_name (&headers, name);
    }

  if (cookies.count > 0)
    /* Translators: %s is a list of names. */
    g_string_printf (text, ngettext ("cookie %s", "cookies %s", cookies.count), cookie_names->str);
  if (cookies.count > 0 && headers.count > 0)
    g_string_append (text, "; ");
  if (headers.count > 0)
    /* Translators: %s is a list of names. */
    g_string_append_printf (text, ngettext ("header %s", "headers %s", headers.count),
                            header_names->str);
  return weir_text_printable (text->str);
}

char *
weir_import_report_describe_sign_ins (const WeirImportReport *report)
{
  g_autoptr (GList) keys =
      g_list_sort (g_hash_table_get_keys (report->sign_ins), (GCompareFunc) strcmp);
  guint n_left = g_hash_table_size (report->sign_ins);
  GString *text;

  if (keys == NULL)
    return NULL;

  text = g_string_new (NULL);
  for (guint i = 0; i < MAX_ORIGINS && n_left > 0; i++, n_left--)
    {
      const WeirSignIn *sign_in = g_hash_table_lookup (report->sign_ins, g_list_nth_data (keys, i));
      g_autofree char *names = weir_sign_in_describe (sign_in);
      g_autofree char *origin = weir_text_printable (sign_in->origin);

      g_string_append (text, i > 0 ? " " : "");
      /* Translators: an address, and a text such as "cookies sid, lang; header User-Agent". */
      g_string_append_printf (text, _ ("Taken from curl, for %s only: %s."), origin, names);
    }
  weir_text_append_count (
      text, " ", ngettext ("%'u more site has its own.", "%'u more sites have their own.", n_left),
      n_left);
  return g_string_free (text, FALSE);
}
